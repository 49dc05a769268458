//! Source worth opening, and mistakes that need code. A mistake is one change to a project that passes.

use alloc::{format, string::String, vec::Vec};

use ascend_lang::SourceFile;
use ascend_report::{Code, Finding};
use ascend_spec::Text;
use serde::Serialize;

use crate::built_in::{as_source, link};

/// A source scenario with a few words on what it shows.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    /// It never changes.
    pub name: &'static str,
    /// A few words.
    pub title: Text,
    /// What it shows; for a mistake, what goes wrong and what mends it.
    pub description: Text,
    /// With its source.
    pub scenario: String,
    /// For a mistake, its twin that passes with no error and no warning.
    pub repaired: Option<String>,
    /// For a mistake, the finding that it shows.
    pub code: Option<Code>,
}

/// With no files, it is a built-in kernel as source.
struct Project {
    scenario: &'static str,
    files: &'static [(&'static str, &'static str)],
}

struct ExampleRecipe {
    name: &'static str,
    title: Text,
    description: Text,
    project: &'static Project,
    /// The finding, the code that is right, and what takes its place.
    mistake: Option<(Code, &'static str, &'static str)>,
}

const LEAKY_RELU: Project = Project {
    scenario: "tensor.x=float:300x333&tensor.y=float:300x333&range.x=-4:4&expect.y=where(x>0,x,slope*x)",
    files: &[
        ("op_kernel/leaky_relu_custom.cpp", include_str!("../kernels/leaky_relu/kernel.cpp")),
        ("op_host/leaky_relu_custom.cpp", include_str!("../kernels/leaky_relu/host.cpp")),
        (
            "op_host/leaky_relu_custom_tiling.h",
            include_str!("../kernels/leaky_relu/leaky_relu_custom_tiling.h"),
        ),
    ],
};
const SHORT_LEAKY_RELU: Project = Project {
    scenario: "tensor.x=float:1000&tensor.y=float:1000&range.x=-4:4&expect.y=where(x>0,x,slope*x)",
    ..LEAKY_RELU
};
const SILU: Project = Project {
    scenario: "numBlocks=8&arg.blockLength=1000&tensor.x=float:8000&tensor.y=float:8000&range.x=-6:6&expect.y=silu(x)",
    files: &[("silu.asc", include_str!("../kernels/silu.asc"))],
};
const ROW_SUM: Project = Project {
    scenario: "numBlocks=8&arg.columns=512&tensor.x=float:64x512&tensor.y=float:64&expect.y=sum(x,1)",
    files: &[("row_sum.asc", include_str!("../kernels/row_sum.asc"))],
};
const STATIC_ADD: Project = Project {
    scenario: "entry=main&expect.z=x+y",
    files: &[("static_add.asc", include_str!("../kernels/static_add.asc"))],
};
const ROW_PRODUCT: (&str, &str) = ("row_product.h", include_str!("../kernels/cube/row_product.h"));
const PRODUCT: Project = Project {
    scenario: "numBlocks=4&arg.k=72&tensor.a=half:192x72&tensor.b=half:72x64&tensor.c=float:192x64&expect.c=a@b",
    files: &[("product.asc", include_str!("../kernels/cube/product.asc")), ROW_PRODUCT],
};
const SHALLOW_PRODUCT: Project = Project {
    scenario: "numBlocks=4&arg.k=24&tensor.a=half:192x24&tensor.b=half:24x64&tensor.c=float:192x64&expect.c=a@b",
    ..PRODUCT
};
const PRODUCT_TANH: Project = Project {
    scenario: "numBlocks=4&arg.k=64&tensor.a=half:192x64&tensor.b=half:64x64&tensor.product=float:192x64&tensor.y=float:192x64\
               &range.a=-0.5:0.5&range.b=-0.5:0.5&expect.product=a@b&expect.y=tanh(a@b)",
    files: &[("product_tanh.asc", include_str!("../kernels/cube/product_tanh.asc")), ROW_PRODUCT],
};
const SPLIT_M: Project =
    Project { scenario: "kernel=splitm&singleCoreM=64&singleCoreN=64&baseM=32&baseN=64", files: &[] };

static RECIPES: &[ExampleRecipe] = &[
    ExampleRecipe {
        name: "operator",
        title: Text::new("An operator project", "算子工程"),
        description: Text::new(
            "LeakyRelu with op_host, op_kernel and a tiling header. Change the shape, and its own tiling function follows.",
            "含 op_host、op_kernel 和 Tiling 头文件的 LeakyRelu。修改形状后，它自己的 Tiling 函数会重新切分。",
        ),
        project: &LEAKY_RELU,
        mistake: None,
    },
    ExampleRecipe {
        name: "activation",
        title: Text::new("An activation", "激活函数"),
        description: Text::new(
            "SiLU in one file: four vector instructions between two queues, verified against a formula.",
            "单文件的 SiLU：两个队列之间的四条矢量指令，用公式验证。",
        ),
        project: &SILU,
        mistake: None,
    },
    ExampleRecipe {
        name: "reduction",
        title: Text::new("A reduction", "归约"),
        description: Text::new(
            "The sum of each row: chunks add up in UB, and ReduceSum finishes each row.",
            "按行求和：先在 UB 中逐段累加，再用 ReduceSum 得到每行的和。",
        ),
        project: &ROW_SUM,
        mistake: None,
    },
    ExampleRecipe {
        name: "program",
        title: Text::new("A whole program", "完整的程序"),
        description: Text::new(
            "main() allocates, launches, waits and checks its own result. The kernel uses static tensors and barriers.",
            "main() 申请内存、启动核函数、等待并校验结果；核函数使用静态 Tensor 和 PipeBarrier。",
        ),
        project: &STATIC_ADD,
        mistake: None,
    },
    ExampleRecipe {
        name: "cube-by-hand",
        title: Text::new("A matmul by hand", "手写矩阵乘"),
        description: Text::new(
            "DataCopy, LoadData, Mmad and Fixpipe, with no Matmul object. The Steps tab draws the fractals in each memory.",
            "不用 Matmul 对象，直接调用 DataCopy、LoadData、Mmad 和 Fixpipe。“单步”页会画出各级存储中的分形。",
        ),
        project: &PRODUCT,
        mistake: None,
    },
    ExampleRecipe {
        name: "cube-and-vector",
        title: Text::new("From the cube to the vector cores", "从 Cube 核到 Vector 核"),
        description: Text::new(
            "tanh(A × B): a cube core leaves the product in GM, and a cross-core flag tells its two vector cores.",
            "tanh(A × B)：Cube 核把乘积写到 GM，再用核间同步标志通知它的两个 Vector 核。",
        ),
        project: &PRODUCT_TANH,
        mistake: None,
    },
    ExampleRecipe {
        name: "no-free",
        title: Text::new("A buffer that is never freed", "缓冲没有释放"),
        description: Text::new(
            "Without FreeTensor the queue's two buffers are gone after two tiles, and the third AllocTensor finds none. Free each input once it has been used.",
            "没有 FreeTensor，队列的两块缓冲在两个 Tiling 块之后就用完了，第三次 AllocTensor 无缓冲可取。输入用完后应立即释放。",
        ),
        project: &SILU,
        mistake: Some((Code::QueueMisuse, "        inQueue.FreeTensor(xLocal);\n", "")),
    },
    ExampleRecipe {
        name: "no-queue",
        title: Text::new("Computing before the copy has arrived", "搬运未完成就开始计算"),
        description: Text::new(
            "EnQue and DeQue look idle, but they are what makes the vector unit wait for the copy. Without them it reads a buffer that is still being filled.",
            "EnQue 和 DeQue 看似多余，其实正是它们让矢量单元等待搬运完成。去掉之后，读到的是尚未填好的缓冲。",
        ),
        project: &SILU,
        mistake: Some((
            Code::PipeRace,
            "        inQueue.EnQue(xLocal);\n        xLocal = inQueue.DeQue<float>();\n",
            "",
        )),
    },
    ExampleRecipe {
        name: "elements-for-bytes",
        title: Text::new("InitBuffer given elements", "InitBuffer 传成了元素个数"),
        description: Text::new(
            "InitBuffer counts bytes, so this buffer holds a quarter of a tile and the instructions run past it. Multiply by sizeof(float).",
            "InitBuffer 的长度以字节计，这块缓冲只装得下四分之一个 Tiling 块，指令因此越界。应乘以 sizeof(float)。",
        ),
        project: &SILU,
        mistake: Some((
            Code::OutOfBounds,
            "InitBuffer(scratch, TILE_LENGTH * sizeof(float))",
            "InitBuffer(scratch, TILE_LENGTH)",
        )),
    },
    ExampleRecipe {
        name: "cast-after-offset",
        title: Text::new("An offset in bytes", "偏移按字节算了"),
        description: Text::new(
            "GM_ADDR points to bytes, so adding before the cast moves each core a quarter as far, onto its neighbours. Cast first, and then add.",
            "GM_ADDR 是字节指针，先加偏移再转换类型，每个核只移动了四分之一的距离，写到了相邻核的范围里。应先转换类型再加偏移。",
        ),
        project: &SILU,
        mistake: Some((Code::CoreOverlap, "(__gm__ float*)y + start", "(__gm__ float*)(y + start)")),
    },
    ExampleRecipe {
        name: "no-clearing",
        title: Text::new("A sum that starts from garbage", "累加前没有清零"),
        description: Text::new(
            "A TBuf holds whatever was there before, and the first Add builds on that. Duplicate clears it for each row.",
            "TBuf 中是之前留下的脏数据，第一次 Add 就累加在它上面。应在每行开始时用 Duplicate 清零。",
        ),
        project: &ROW_SUM,
        mistake: Some((Code::UninitializedRead, "        Duplicate(partial, 0.0f, CHUNK);\n", "")),
    },
    ExampleRecipe {
        name: "scalar-stores",
        title: Text::new("Scalar stores from many cores", "多核用 SetValue 写 GM"),
        description: Text::new(
            "SetValue on GM writes back a whole 64-byte cache line, which two cores share here. Gather the results in UB, and copy them out together.",
            "对 GM 调用 SetValue 会写回整条 64 字节的 Cache Line，而这里相邻两个核共用一条。应先把结果收集到 UB，再一次搬出。",
        ),
        project: &ROW_SUM,
        mistake: Some((
            Code::CoreOverlap,
            "        yLocal.SetValue(row, total.GetValue(0));\n    }\n    outQueue.EnQue(yLocal);\n    yLocal = outQueue.DeQue<float>();\n    DataCopy(yGm, yLocal, ROWS);\n",
            "        yGm.SetValue(row, total.GetValue(0));\n    }\n",
        )),
    },
    ExampleRecipe {
        name: "tiles-rounded-down",
        title: Text::new("A tiling function that rounds down", "Tiling 函数向下取整"),
        description: Text::new(
            "Fewer elements than one tile make no tile at all, and so a launch of no blocks. Round the count up.",
            "元素不足一个 Tiling 块时，块数被算成 0，于是启动了 0 个 Block。块数应向上取整。",
        ),
        project: &SHORT_LEAKY_RELU,
        mistake: Some((
            Code::IllegalLaunch,
            "(totalLength + tileLength - 1) / tileLength;\n    uint32_t cores = platform.GetCoreNumAiv();\n    context->SetBlockDim(tileCount == 0 ? 1 : ",
            "totalLength / tileLength;\n    uint32_t cores = platform.GetCoreNumAiv();\n    context->SetBlockDim(",
        )),
    },
    ExampleRecipe {
        name: "no-barriers",
        title: Text::new("Static tensors without barriers", "静态 Tensor 缺少同步"),
        description: Text::new(
            "With no queue, nothing orders the copies and the Add, although a serial run gets the right values. A PipeBarrier after each stage does.",
            "不用队列时，搬运和 Add 之间没有任何先后保证，尽管串行执行的结果恰好正确。每个阶段之后都需要 PipeBarrier。",
        ),
        project: &STATIC_ADD,
        mistake: Some((Code::PipeRace, "    PipeBarrier<PIPE_ALL>();\n", "")),
    },
    ExampleRecipe {
        name: "no-synchronize",
        title: Text::new("No aclrtSynchronizeStream", "缺少 aclrtSynchronizeStream"),
        description: Text::new(
            "A launch returns at once, so the host copies z before the kernel has written it. Wait for the stream first.",
            "核函数启动后立即返回，Host 在它写出 z 之前就开始拷贝。应先等待 Stream 完成。",
        ),
        project: &STATIC_ADD,
        mistake: Some((Code::NotSynchronized, "    aclrtSynchronizeStream(stream);\n", "")),
    },
    ExampleRecipe {
        name: "stride-of-wrong-axis",
        title: Text::new("A stride from the wrong axis", "步长取错了轴"),
        description: Text::new(
            "In L1 the fractals of a column lie together, so a row's next fractal is a whole column away. The stride counts A's rows, not its depth.",
            "L1 中同一列的分形连续存放，因此同一行的下一个分形要隔开一整列。步长应按 A 的行数计，而不是按 K。",
        ),
        project: &PRODUCT,
        mistake: Some((Code::WrongValues, "srcStride = ROWS / SIDE", "srcStride = DEPTH / SIDE")),
    },
    ExampleRecipe {
        name: "k-rounded-up",
        title: Text::new("K rounded up to whole fractals", "K 向上取整到了整个分形"),
        description: Text::new(
            "LoadData moves whole fractals, but nothing has filled B's rows past K. Give Mmad the true K, and it leaves them out.",
            "LoadData 按整个分形搬运，但 B 中超出 K 的那些行从未写入。给 Mmad 传真实的 K，它就不会用到这些行。",
        ),
        project: &SHALLOW_PRODUCT,
        mistake: Some((Code::UninitializedRead, "product.k = depth;", "product.k = DEPTH;")),
    },
    ExampleRecipe {
        name: "no-cross-core-flag",
        title: Text::new("Reading before the cube has written", "Cube 核还没写完就读"),
        description: Text::new(
            "The cores of a group run side by side, and nothing but CrossCoreWaitFlag makes a vector core wait for the product.",
            "同一组的各个核并行执行，只有 CrossCoreWaitFlag 才能让 Vector 核等待乘积写完。",
        ),
        project: &PRODUCT_TANH,
        mistake: Some((Code::CoreOverlap, "    CrossCoreWaitFlag(PRODUCT_READY);\n", "")),
    },
    ExampleRecipe {
        name: "no-halving",
        title: Text::new("No / 2 on GetBlockIdx", "GetBlockIdx 没有除以 2"),
        description: Text::new(
            "In a mix kernel GetBlockIdx counts vector cores, so V0 and V1 take different tiles and the later ones lie outside C, with a negative tail. Both belong to their group's tile.",
            "Mix 核函数中 GetBlockIdx 按 Vector 核编号，V0 和 V1 因此取了不同的分片，靠后的分片已在 C 之外，尾块长度成了负数。二者应同属本组的分片。",
        ),
        project: &SPLIT_M,
        mistake: Some((Code::IllegalParameter, "GetBlockIdx() / 2", "GetBlockIdx()")),
    },
    ExampleRecipe {
        name: "sub-block-twice",
        title: Text::new("The sub-block index counted twice", "子核序号算了两次"),
        description: Text::new(
            "V1's first row already lies half a block down, so adding its half again skips rows and tramples the next block. Count it once.",
            "V1 的起始行已经下移了半个基本块，再加一次就会跳过若干行，并踩到下一个基本块。只应计算一次。",
        ),
        project: &SPLIT_M,
        mistake: Some((
            Code::UnwrittenOutput,
            "(uint64_t)firstRow * tiling.N",
            "(uint64_t)(firstRow + GetSubBlockIdx() * upperRows) * tiling.N",
        )),
    },
];

fn example(recipe: &ExampleRecipe) -> Result<Example, Finding> {
    let Project { scenario, files: own } = recipe.project;
    let (scenario, mut files) =
        as_source(&format!("{}{scenario}", if own.is_empty() { "" } else { "kernel=source&" }))?;
    // A checkout on Windows may have changed the line ends.
    files.extend(
        own.iter().map(|(name, text)| SourceFile { name: (*name).into(), text: text.replace("\r\n", "\n") }),
    );
    let right = link(&scenario, &files)?;
    let code = recipe.mistake.map(|(code, ..)| code);
    let mut wrong = None;
    if let Some((_, right, mistaken)) = recipe.mistake {
        files.iter_mut().for_each(|file| file.text = file.text.replace(right, mistaken));
        wrong = Some(link(&scenario, &files)?);
    }
    let title = recipe.title.clone();
    let description = recipe.description.clone();
    let repaired = wrong.as_ref().map(|_| right.clone());
    Ok(Example { name: recipe.name, title, description, scenario: wrong.unwrap_or(right), repaired, code })
}

/// Those that pass, and then the mistakes.
pub fn examples() -> Vec<Example> {
    RECIPES.iter().map(|recipe| example(recipe).expect("the examples are valid scenarios")).collect()
}
