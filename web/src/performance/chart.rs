//! The state behind the timeline's canvas, and its questions to the worker.
//!
//! A frame never waits for the worker. It draws the answers at hand, and then asks for a better one. One question
//! is in flight at a time, so the next is always about the newest view.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use ascend_report::view::{Answer, Overview, Query, TimeWindow};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::HtmlCanvasElement;

use super::paint::paint;
use super::scene::Scene;
use super::track::{Answered, Track, whole_window};
use crate::map::paint::Pen;
use crate::map::palette::Palette;
use crate::state::App;
use crate::widgets::aria;

#[derive(Default)]
struct Driver {
    canvas: Option<HtmlCanvasElement>,
    palette: Option<Palette>,
    in_flight: bool,
    /// The run that the worker no longer answers questions about.
    given_up: Option<Arc<Overview>>,
    frame_due: bool,
}

#[derive(Clone, Copy)]
pub struct Chart {
    pub app: App,
    /// The timeline on the canvas is that of the run on show.
    pub is_current: RwSignal<bool>,
    /// Notified after each frame, for the words that go with the canvas.
    pub drawn: RwSignal<bool>,
    scene: StoredValue<Scene, LocalStorage>,
    driver: StoredValue<Driver, LocalStorage>,
}

impl Chart {
    pub fn new(app: App) -> Self {
        Self {
            app,
            is_current: RwSignal::new(false),
            drawn: RwSignal::new(false),
            scene: StoredValue::new_local(Scene::default()),
            driver: StoredValue::new_local(Driver::default()),
        }
    }

    pub fn attach(self, canvas: HtmlCanvasElement) {
        self.driver.write_value().canvas = Some(canvas);
    }

    pub fn read(self) -> impl Deref<Target = Scene> {
        self.scene.read_value()
    }

    /// The scene, to be drawn in the next frame.
    pub fn write(self) -> impl std::ops::DerefMut<Target = Scene> {
        self.redraw();
        self.scene.write_value()
    }

    pub fn restyle(self) {
        self.driver.write_value().palette = None;
        self.redraw();
    }

    pub fn redraw(self) {
        let mut driver = self.driver.write_value();
        if !std::mem::replace(&mut driver.frame_due, true) {
            driver.announce("aria-busy", "true");
            request_animation_frame(move || self.draw());
        }
    }

    /// Draws at once. While the canvas is hidden it asks the worker nothing.
    pub fn draw(self) {
        let mut driver = self.driver.write_value();
        let mut scene = self.scene.write_value();
        driver.frame_due = false;
        let Some(canvas) = driver.canvas.clone() else { return };
        let bounds = canvas.get_bounding_client_rect();
        if bounds.width() == 0.0 || bounds.height() == 0.0 {
            return;
        }
        scene.size = (bounds.width(), bounds.height());
        scene.scroll(0.0);
        untrack(|| {
            self.fetch(&mut driver, &scene);
            let palette = driver.palette.get_or_insert_with(Palette::read);
            if let Some(pen) = Pen::begin(&canvas, scene.size, palette).filter(|_| scene.current.is_some()) {
                paint(&pen, palette, &scene);
            }
        });
        // Scripts and tests cannot see into a canvas, so it says what is in view.
        driver.announce("data-us", &format!("{} {}", scene.us.start, scene.us.end));
        driver.announce("data-core", &(scene.first_group as u32).to_string());
        driver.announce("aria-busy", aria(driver.in_flight));
        self.drawn.set(true);
    }

    fn next_window(self, overview: &Overview, scene: &Scene) -> Option<TimeWindow> {
        if !self.is_current.get() {
            return overview.performance.as_ref().map(whole_window);
        }
        let rows = scene.rows();
        let lanes = rows.iter().find(|row| !row.is_pinned)?.lane..rows.last()?.lane + 1;
        scene.current.as_ref()?.lacks(&scene.us, &lanes, scene.frame().width())
    }

    fn fetch(self, driver: &mut Driver, scene: &Scene) -> Option<()> {
        let overview = self.app.overview.get()?;
        if driver.in_flight || driver.given_up.as_ref().is_some_and(|run| Arc::ptr_eq(run, &overview)) {
            return None;
        }
        let window = self.next_window(&overview, scene)?;
        driver.in_flight = true;
        let answer = self.app.ask(Query::Timeline(window.clone()));
        spawn_local(async move {
            let answer = answer.await;
            self.driver.write_value().in_flight = false;
            let is_on_show =
                self.app.overview.get_untracked().is_some_and(|run| Arc::ptr_eq(&run, &overview));
            match answer {
                Some(Answer::Timeline(timeline)) if is_on_show => {
                    self.accept(overview, Answered { window, timeline });
                }
                _ => self.driver.write_value().given_up = Some(overview),
            }
            self.redraw();
        });
        Some(())
    }

    fn accept(self, overview: Arc<Overview>, answered: Answered) {
        let mut scene = self.scene.write_value();
        match scene.current.as_mut().filter(|_| self.is_current.get_untracked()) {
            Some(track) => track.detail = Some(Rc::new(answered)),
            None => {
                (scene.current, scene.picked, scene.pointed) = (Track::new(overview, answered), None, None);
                scene.settle();
                reveal_selection(&mut scene);
                self.is_current.set(true);
            }
        }
    }

    /// Lights the bars of the shared selection, and brings them into view if it was made elsewhere.
    pub fn light(self, place: Option<(u32, Option<u32>)>) {
        let mut scene = self.write();
        scene.lit = place;
        scene.picked.take_if(|spot| place != Some((spot.bar.block, spot.bar.tile)));
        if scene.picked.is_none() {
            reveal_selection(&mut scene);
        }
    }
}

fn reveal_selection(scene: &mut Scene) {
    if let (Some((block, tile)), Some(track)) = (scene.lit, &scene.current) {
        let group = track.group_of(block);
        let time = tile.and_then(|tile| track.start_of(block, tile));
        scene.reveal(group, time);
    }
}

impl Driver {
    fn announce(&self, attribute: &str, value: &str) {
        if let Some(canvas) = &self.canvas {
            canvas.set_attribute(attribute, value).ok();
        }
    }
}
