//! What every part of the page shares: the run on show, and what is selected in it.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use ascend_report::Code;
use ascend_report::view::{Answer, Element, Line, Overview, Plan, Query, StepsFrom};
use ascend_spec::work::Work;
use ascend_worker::protocol::{GivenFiles, Question, SourceRun};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::client::{Client, Event, Finished};
use crate::i18n::pick;
use crate::preferences;
use crate::widgets::{focus, watch};

/// What the user has picked, in any view. An element implies its tile, and a tile its core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// An output element, by flat index.
    Element(u64),
    Tile {
        block: u32,
        tile: u32,
    },
    /// A block, by `block_idx`.
    Core(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Map,
    Values,
    Cores,
    Steps,
    Performance,
    Test,
}

/// The call that the stepper is to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cursor {
    pub block: u32,
    pub from: StepsFrom,
    /// Go on from there to the first call with this fault, if one is near.
    pub fault: Option<Code>,
    /// In a source, the stepper can also stand between two calls. `from` is then the earlier one.
    pub between: Option<Between>,
}

/// Before one of a block's statements.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Between {
    pub statement: u64,
    /// How many calls the block has made by then.
    pub calls: u64,
}

impl Cursor {
    /// The first call of a tile, or of the whole block.
    pub fn at(block: u32, tile: Option<u32>) -> Self {
        Self { block, from: tile.map_or(StepsFrom::Step(0), StepsFrom::Tile), fault: None, between: None }
    }

    pub fn at_step(block: u32, number: u64) -> Self {
        Self { block, from: StepsFrom::Step(number), fault: None, between: None }
    }
}

/// Where the form's latest run stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Finished,
    /// With the share that is done, once the run has lasted long enough to report one.
    Running(Option<f32>),
    Cancelled,
    Crashed,
    Unavailable,
}

#[derive(Clone, Copy)]
pub struct App {
    /// The last finished run. It stays while a newer one is under way.
    pub overview: RwSignal<Option<Arc<Overview>>>,
    /// The same a moment sooner, for the map: it fetches its picture, and then calls [`Self::present`].
    pub arrived: RwSignal<Option<Arc<Overview>>>,
    unpresented: StoredValue<Option<Finished>>,
    /// A later run that could not begin, after an edit of a source. It has the verdict, and the views stay, dimmed.
    pub refused: RwSignal<Option<Arc<Overview>>>,
    /// It goes with [`Self::latest`].
    pub source_run: RwSignal<Option<Arc<SourceRun>>>,
    /// What the latest run made of its files, as JSON for the page's script.
    pub usage: RwSignal<Option<String>>,
    /// The scenario of a run that is slow or was cancelled, with the tiler's choices. The overview has older ones.
    pub planned: RwSignal<Option<String>>,
    /// The scenario of a run that waits for the contents of its files.
    pub waiting: RwSignal<Option<String>>,
    /// The line of source that the selected element, bar or call comes from.
    pub line: RwSignal<Option<Line>>,
    pub activity: RwSignal<Activity>,
    /// A field holds something that cannot be read yet.
    pub half_typed: RwSignal<bool>,
    /// The overview is not of what the form shows. The page dims the tab panels; they need not dim themselves.
    pub stale: Memo<bool>,
    /// When it changes, the CSS variables already have.
    pub dark: RwSignal<bool>,
    pub tab: RwSignal<Tab>,
    /// It outlives an edit as long as the new run has such an element or core.
    pub selection: RwSignal<Option<Selection>>,
    /// The element to bring into view on the map, which sets it back to `None`.
    pub reveal: RwSignal<Option<u64>>,
    /// The selected element, once the worker has described it.
    pub element: RwSignal<Option<Element>>,
    /// It follows the selection, and keeps its place through an edit.
    pub cursor: RwSignal<Cursor>,
    /// Whether the user has opened or closed the story. Until then, it opens for faulty elements.
    pub wants_story: RwSignal<Option<bool>>,
    pub story_is_open: Memo<bool>,
    is_edit: StoredValue<bool>,
    client: StoredValue<Client, LocalStorage>,
}

/// The shared state. Call it while a component is being built.
pub fn use_app() -> App {
    expect_context()
}

impl App {
    /// Why the worker answers no questions about the run on show, if that will last until the user acts.
    pub fn why_unanswered(self) -> Option<&'static str> {
        match self.activity.get() {
            Activity::Running(_) => None,
            Activity::Finished => self.refused.read().is_some().then(|| {
                pick("This comes back once the source runs again.", "源码恢复运行后，这里才有内容。")
            }),
            _ => Some(pick(
                "The run did not finish, so there is nothing to show here. Run it again, or change a field.",
                "运行没有完成，这里没有可显示的内容。请重新运行，或修改参数。",
            )),
        }
    }

    pub fn provide() -> Self {
        let refused = RwSignal::new(None::<Arc<Overview>>);
        let activity = RwSignal::new(Activity::Running(None));
        let selection = RwSignal::new(None::<Selection>);
        let half_typed = RwSignal::new(false);
        let cursor = RwSignal::new(Cursor::at(0, None));
        let tab = RwSignal::new(Tab::Map);
        let wants_story = RwSignal::new(None);
        let element = RwSignal::new(None::<Element>);
        let [usage, planned, waiting] = [const { None }; 3].map(RwSignal::new);
        // The client reports to the app that holds it.
        let listener = Rc::new(OnceCell::<Self>::new());
        let client = Client::new({
            let listener = Rc::clone(&listener);
            move |event| _ = listener.get().map(|app| app.follow(event))
        });
        let app = Self {
            overview: RwSignal::new(None),
            arrived: RwSignal::new(None),
            unpresented: StoredValue::new(None),
            refused,
            source_run: RwSignal::new(None),
            usage,
            planned,
            waiting,
            line: RwSignal::new(None),
            is_edit: StoredValue::new(false),
            activity,
            half_typed,
            stale: Memo::new(move |was_stale| match activity.get() {
                _ if half_typed.get() || refused.read().is_some() => true,
                // Most runs end before their first report of progress, and starting to dim costs them a frame.
                Activity::Running(None) => was_stale == Some(&true),
                activity => activity != Activity::Finished,
            }),
            dark: preferences::restore_theme(),
            tab,
            selection,
            reveal: RwSignal::new(None),
            element,
            cursor,
            wants_story,
            story_is_open: Memo::new(move |_| {
                let is_faulty = |element: &Element| element.wrong || element.writes.len() != 1;
                let is_wanted = |element| wants_story.get().unwrap_or_else(|| is_faulty(element));
                matches!(tab.get(), Tab::Map | Tab::Steps) && element.read().as_ref().is_some_and(is_wanted)
            }),
            client: StoredValue::new_local(client),
        };
        listener.set(app).ok();
        app.keep_answered(
            app.element,
            move || match selection.get()? {
                Selection::Element(index) => Some(Query::Elements(index..index.saturating_add(1))),
                _ => None,
            },
            |answer| if let Answer::Elements(mut elements) = answer { elements.pop() } else { None },
        );
        let place = Memo::new(move |_| app.selected_place());
        watch(move || match place.get() {
            Some((block, tile)) => cursor.set(Cursor::at(block, tile)),
            None => wants_story.set(None),
        });
        // A bar of the timeline selects its tile or core, and sets its own line.
        watch(move || match (selection.get(), &*element.read()) {
            (Some(Selection::Element(_)), Some(element)) => app.line.set(element.line),
            (None, _) => app.line.set(None),
            _ => {}
        });
        provide_context(app);
        app
    }

    fn follow(self, event: Event) {
        self.present();
        self.activity.set(match event {
            Event::Progress(share, planned) => {
                if planned.is_some() {
                    self.planned.set(planned);
                }
                Activity::Running(Some(share))
            }
            Event::Crashed => Activity::Crashed,
            Event::Unavailable => Activity::Unavailable,
            Event::Finished(run) if self.is_refusal(&run) => {
                self.refused.set(Some(Arc::clone(&run.overview)));
                return self.conclude(run);
            }
            Event::Finished(run) => {
                self.arrived.set(Some(Arc::clone(&run.overview)));
                return self.unpresented.set_value(Some(run));
            }
        });
    }

    fn is_refusal(self, run: &Finished) -> bool {
        self.is_edit.get_value()
            && run.source.is_some()
            && run.overview.plan.is_none()
            && self.overview.get_untracked().is_some_and(|run| run.plan.is_some())
    }

    /// Shows the run that has arrived, unless that has been done. Were it shown before the map had its picture, the
    /// browser would spend a frame on the results, and the map would have to wait for the next.
    pub fn present(self) {
        let Some(run) = self.unpresented.write_value().take() else { return };
        self.refused.set(None);
        if self.selection.get_untracked().is_some_and(|selection| !selection.is_in(&run.overview)) {
            self.selection.set(None);
        }
        if !Selection::Core(self.cursor.get_untracked().block).is_in(&run.overview) {
            self.cursor.set(Cursor::at(0, None));
        }
        self.overview.set(Some(Arc::clone(&run.overview)));
        self.conclude(run);
    }

    fn conclude(self, run: Finished) {
        self.source_run.set(run.source.map(Arc::new));
        self.usage.set(run.usage);
        self.planned.set(None);
        self.activity.set(Activity::Finished);
    }

    /// The run that the verdict is about.
    pub fn latest(self) -> Option<Arc<Overview>> {
        self.refused.get().or_else(|| self.overview.get())
    }

    /// Runs `work`, whose scenario `text` spells. `is_edit` tells a change to the work on show from other work.
    pub fn run(self, work: &Work, text: String, is_edit: bool) {
        self.present();
        self.is_edit.set_value(is_edit);
        self.activity.set(Activity::Running(None));
        self.planned.set(None);
        if work.attachments().is_empty() {
            self.waiting.set(None);
            self.go_on(text, GivenFiles::UNDEFINED);
        } else {
            self.client.with_value(Client::forget);
            self.waiting.set(Some(text));
        }
    }

    /// Begins the run, now that its files are at hand.
    pub fn go_on(self, text: String, files: GivenFiles) {
        self.client.with_value(|client| client.show(text, files));
    }

    pub fn cancel(self) {
        self.present();
        self.client.with_value(Client::cancel);
        self.activity.set(Activity::Cancelled);
    }

    /// Asks about the run in `overview`. `None` means that a newer run has superseded it: keep what is drawn, and
    /// ask again when `overview` changes. Answers come in the order of their questions, except for stories and steps.
    /// Those take longer, and a newer question of the same kind supersedes them too.
    pub fn ask(self, query: Query) -> impl Future<Output = Option<Answer>> + 'static {
        self.put(Question::View(query))
    }

    /// As [`Self::ask`], for any question.
    pub fn put(self, question: Question) -> impl Future<Output = Option<Answer>> + 'static {
        let is_current = self.refused.read_untracked().is_none() || self.unpresented.read_value().is_some();
        let answer = is_current.then(|| self.client.with_value(|client| client.ask(question)));
        async move { answer?.await.ok().filter(|answer| !matches!(answer, Answer::Pending)) }
    }

    /// Keeps `target` at the answer to `query`, asking again whenever the query or the run changes.
    pub fn keep_answered<T: Send + Sync + 'static>(
        self,
        target: RwSignal<Option<T>>,
        query: impl Fn() -> Option<Query> + Send + Sync + 'static,
        read: fn(Answer) -> Option<T>,
    ) {
        let query = Memo::new(move |_| query());
        watch(move || {
            self.overview.track();
            let Some(asked) = query.get() else { return target.set(None) };
            let answer = self.ask(asked.clone());
            spawn_local(async move {
                if let Some(answer) = answer.await
                    && query.try_get_untracked() == Some(Some(asked))
                {
                    target.try_set(read(answer));
                }
            });
        });
    }

    /// Reads the plan of the run on show, if it has one.
    pub fn with_plan<T>(self, read: impl FnOnce(&Plan) -> T) -> Option<T> {
        self.overview.get()?.plan.as_ref().map(read)
    }

    /// The selected block, with its tile if the selection names or implies one.
    pub fn selected_place(self) -> Option<(u32, Option<u32>)> {
        match self.selection.get()? {
            Selection::Core(block) => Some((block, None)),
            Selection::Tile { block, tile } => Some((block, Some(tile))),
            Selection::Element(_) => self.element.with(|element| {
                let element = element.as_ref()?;
                let patch = element.writes.last().or(element.planned.as_ref())?;
                Some((patch.writer.block, Some(patch.tile)))
            }),
        }
    }

    /// Opens the stepper at `cursor`, ready for the arrow keys.
    pub fn step_through(self, cursor: Cursor) {
        self.cursor.set(cursor);
        self.tab.set(Tab::Steps);
        request_animation_frame(|| focus("#step-slider"));
    }

    /// Selects an output element and shows it on the map.
    pub fn show_on_map(self, index: u64) {
        self.selection.set(Some(Selection::Element(index)));
        self.tab.set(Tab::Map);
        self.reveal.set(Some(index));
    }
}

impl Selection {
    fn is_in(self, overview: &Overview) -> bool {
        overview.plan.as_ref().is_some_and(|plan| match self {
            Self::Element(index) => plan.layout.locate(index).is_some(),
            Self::Tile { block, .. } | Self::Core(block) => block < plan.launch.num_blocks,
        })
    }
}
