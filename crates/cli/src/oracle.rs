//! Asks the program that started the command for reference results. `python/ascend_sim/_reference.py` is the other end.
//!
//! A question is one line of JSON on standard output, and then each input's elements as little-endian doubles. The
//! answer on standard input is a line with `error`, or with `outputs`, which says of each whether its elements follow.

use std::io::{self, BufRead, Read, Write};

use ascend_scenario::search::bench::{Operand, Oracle, Question};
use serde_json::{Value, json};

pub struct Caller;

impl Oracle for Caller {
    fn answer(&self, question: &Question) -> Result<Vec<Option<Vec<f64>>>, String> {
        // Holding the lock keeps the threads' questions apart.
        let answers = &mut io::stdin().lock();
        ask(question).and_then(|()| read(answers, &question.outputs)).map_err(|error| error.to_string())
    }
}

fn ask(question: &Question) -> io::Result<()> {
    let describe = |it: &Operand| json!({ "name": it.name, "dtype": it.dtype.name(), "shape": it.shape });
    let heading = json!({
        "inputs": Value::from_iter(question.inputs.iter().map(describe)),
        "outputs": Value::from_iter(question.outputs.iter().map(describe)),
        "arguments": Value::from_iter(question.arguments.iter().cloned()),
    });
    let out = &mut io::stdout().lock();
    writeln!(out, "?{heading}")?;
    for input in &question.inputs {
        out.write_all(&input.values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())?;
    }
    out.flush()
}

fn read(answers: &mut impl BufRead, outputs: &[Operand]) -> io::Result<Vec<Option<Vec<f64>>>> {
    let mut line = String::new();
    answers.read_line(&mut line)?;
    let heading: Value = serde_json::from_str(&line)?;
    if let Some(error) = heading["error"].as_str() {
        return Err(io::Error::other(error));
    }
    let mut elements = |output: &Operand| {
        let mut bytes = vec![0; output.shape.iter().product::<u64>() as usize * size_of::<f64>()];
        Read::read_exact(answers, &mut bytes)?;
        Ok(bytes.as_chunks().0.iter().map(|bytes| f64::from_le_bytes(*bytes)).collect())
    };
    let follows = |number: usize| heading["outputs"][number] == true;
    outputs
        .iter()
        .enumerate()
        .map(|(number, output)| follows(number).then(|| elements(output)).transpose())
        .collect()
}
