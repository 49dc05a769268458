//! The state behind the canvas: the run on show, the camera, and the pictures that the worker has sent.
//!
//! A frame never waits for the worker. It draws the pictures at hand through the present camera, and then asks
//! for better ones. One request is in flight at a time, so the next is always for the newest view.

use std::ops::Deref;
use std::sync::Arc;

use ascend_report::view::{Layout, Overview, Plan, Raster};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::HtmlCanvasElement;

use super::camera::Camera;
use super::paint::{self, Highlights, Pen, Scene};
use super::palette::{ColourBy, Colouring, Palette};
use super::picture::Picture;
use super::request::{Numbers, RasterRequest};
use crate::geometry::{Area, Point};
use crate::state::App;

/// What the controls around the canvas need to know of the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Zoom {
    pub can_go_in: bool,
    pub can_go_out: bool,
}

pub struct View {
    canvas: Option<HtmlCanvasElement>,
    /// In CSS pixels. It keeps its last value while the tab is hidden.
    size: Point,
    overview: Option<Arc<Overview>>,
    pub camera: Camera,
    palette: Palette,
    colour_by: ColourBy,
    pub highlights: Highlights,
    pub picture: Option<Picture>,
    /// The whole output, which fills in around `picture` during a quick zoom or pan.
    backdrop: Option<Picture>,
    numbers: Vec<Numbers>,
    /// The latest request about this run.
    asked: Option<RasterRequest>,
    in_flight: bool,
    /// The last run's frame stays up until the first answer about this one, so that an edit does not flash.
    holding: bool,
    frame_due: bool,
}

impl View {
    fn plan(&self) -> Option<&Plan> {
        self.overview.as_ref()?.plan.as_ref()
    }

    pub fn layout(&self) -> Option<&Layout> {
        Some(&self.plan()?.layout)
    }

    pub fn attach(&mut self, canvas: HtmlCanvasElement) {
        self.canvas = Some(canvas);
    }

    pub fn resize(&mut self, size: Point) {
        if size.0 > 0.0 && size.1 > 0.0 && size != self.size {
            self.size = size;
            self.refit(true);
        }
    }

    /// Measures the canvas now, for when its tab has only just opened.
    pub fn measure(&mut self) {
        if let Some(bounds) = self.canvas.as_ref().map(|canvas| canvas.get_bounding_client_rect()) {
            self.resize((bounds.width(), bounds.height()));
        }
    }

    fn refit(&mut self, keep_view: bool) {
        let mut camera = self.layout().map(|layout| Camera::new(layout, self.size)).unwrap_or_default();
        if keep_view {
            camera.follow(&self.camera);
        }
        self.camera = camera;
    }

    /// Shows a new run. If its tensors have the same shapes, the same elements stay in view, and above all the
    /// `selected` one.
    pub fn show(&mut self, overview: Option<Arc<Overview>>, selected: Option<u64>) {
        let output = self.camera.output();
        let earlier = std::mem::replace(&mut self.overview, overview);
        let earlier = earlier.as_ref().and_then(|overview| overview.plan.as_ref());
        let shapes = |plan: &Plan| plan.tensors.iter().map(|tensor| tensor.shape.clone()).collect::<Vec<_>>();
        self.refit(earlier.map(shapes) == self.plan().map(shapes));

        // Another number of cores moves an element to another row and column.
        if let (Some(Plan { layout: earlier, .. }), Some(layout)) = (earlier, self.layout())
            && earlier.size() != layout.size()
        {
            let elements = earlier.row(output.rows.index(output.rows.middle()));
            let middle = elements.start + output.columns.index(output.columns.middle());
            let was_in_view = |index: &u64| {
                earlier
                    .locate(*index)
                    .is_some_and(|(row, column)| output.visible().covers(&Area::element(row, column)))
            };
            let anchor = selected.filter(was_in_view).unwrap_or(middle.min(elements.end.saturating_sub(1)));
            if let Some((row, column)) = layout.locate(anchor) {
                self.camera.centre_on(row, column);
            }
        }
        (self.picture, self.backdrop, self.asked) = (None, None, None);
        self.numbers.clear();
        self.holding = true;
    }

    pub fn restyle(&mut self, colour_by: ColourBy) {
        (self.palette, self.colour_by) = (Palette::read(), colour_by);
        let Some(plan) = self.overview.as_ref().and_then(|overview| overview.plan.as_ref()) else { return };
        let colouring = Colouring::new(&self.palette, colour_by, &plan.layout);
        self.picture.iter_mut().chain(&mut self.backdrop).for_each(|picture| picture.recolour(colouring));
    }

    /// The request that the present view calls for, unless it has been made.
    fn next_request(&self) -> Option<RasterRequest> {
        let served = self.asked.as_ref().is_some_and(|asked| asked.serves(&self.camera));
        let plan = self.plan().filter(|_| !served && !self.camera.output().visible().is_empty())?;
        Some(RasterRequest::new(&self.camera, plan))
    }

    fn accept(&mut self, raster: Raster, numbers: Vec<Numbers>) {
        let (Some(overview), Some(layout)) = (&self.overview, self.layout()) else { return };
        let whole = self.camera.output().whole();
        let colouring = Colouring::new(&self.palette, self.colour_by, layout);
        let earlier = self.picture.replace(Picture::new(raster, &whole, overview, colouring));
        if earlier.as_ref().is_some_and(|earlier| earlier.area == whole) {
            self.backdrop = earlier;
        }
        self.numbers = numbers;
    }

    fn paint(&self) -> Option<()> {
        let canvas = self.canvas.as_ref()?;
        let pen = Pen::begin(canvas, self.size, &self.palette)?;
        let layout = self.layout()?;
        let scene = Scene {
            pen: &pen,
            palette: &self.palette,
            colouring: Colouring::new(&self.palette, self.colour_by, layout),
            colour_by: self.colour_by,
            layout,
            completed: self.overview.as_ref()?.completed,
            camera: &self.camera,
            output: self.camera.output(),
            picture: self.picture.as_ref(),
            backdrop: self.backdrop.as_ref(),
            numbers: &self.numbers,
            highlights: &self.highlights,
        };
        paint::paint(&scene);

        // Scripts and tests cannot see into a canvas, so it says where the output lies and what is in view.
        let frame = scene.output.frame();
        let visible = scene.output.visible();
        let [left, top, right, bottom] = [frame.left, frame.top, frame.right, frame.bottom].map(|x| x as u64);
        canvas.set_attribute("data-frame", &format!("{left} {top} {right} {bottom}")).ok()?;
        canvas.set_attribute("data-rows", &format!("{:?}", visible.rows)).ok()?;
        canvas.set_attribute("data-columns", &format!("{:?}", visible.columns)).ok()
    }
}

/// The handle through which components and event handlers reach the [`View`].
#[derive(Clone, Copy)]
pub struct Map {
    pub app: App,
    pub zoom: RwSignal<Zoom>,
    view: StoredValue<View, LocalStorage>,
}

impl Map {
    pub fn new(app: App) -> Self {
        let view = View {
            canvas: None,
            size: (0.0, 0.0),
            overview: None,
            camera: Camera::default(),
            palette: Palette::read(),
            colour_by: ColourBy::Core,
            highlights: Highlights::default(),
            picture: None,
            backdrop: None,
            numbers: Vec::new(),
            asked: None,
            in_flight: false,
            holding: false,
            frame_due: false,
        };
        Self { app, zoom: RwSignal::default(), view: StoredValue::new_local(view) }
    }

    pub fn read(self) -> impl Deref<Target = View> {
        self.view.read_value()
    }

    /// Changes the view, and draws it in the next frame.
    pub fn change(self, change: impl FnOnce(&mut View)) {
        if let Some(mut view) = self.view.try_write_value() {
            change(&mut view);
            self.schedule(&mut view);
        }
    }

    fn schedule(self, view: &mut View) {
        if !view.frame_due {
            set_busy(view, true);
        }
        // A new run's picture is asked for at once, and one frame then shows it with the rest of the results.
        if view.holding {
            self.fetch(view);
            if view.in_flight {
                return;
            }
        }
        self.app.present();
        if !std::mem::replace(&mut view.frame_due, true) {
            request_animation_frame(move || self.draw());
        }
    }

    /// Draws at once.
    pub fn draw(self) {
        let Some(mut view) = self.view.try_write_value() else { return };
        view.frame_due = false;
        self.fetch(&mut view);
        view.holding &= view.in_flight;
        if !view.holding {
            untrack(|| view.paint());
        }
        set_busy(&view, view.in_flight);
        let drawn = !view.camera.output().whole().is_empty();
        let zoom =
            Zoom { can_go_in: drawn && view.camera.can_zoom_in(), can_go_out: view.camera.can_zoom_out() };
        if self.zoom.get_untracked() != zoom {
            self.zoom.set(zoom);
        }
    }

    fn fetch(self, view: &mut View) {
        if view.in_flight {
            return;
        }
        let Some(request) = view.next_request() else { return };
        (view.asked, view.in_flight) = (Some(request.clone()), true);
        let answer = request.send(self.app);
        spawn_local(async move {
            let answer = answer.await;
            self.change(|view| {
                view.in_flight = false;
                // A new run clears `asked`, and then this answer is about the one before.
                if view.asked.is_some() {
                    view.holding = false;
                    if let Some((raster, numbers)) = answer {
                        view.accept(raster, numbers);
                    }
                }
            });
        });
    }
}

fn set_busy(view: &View, busy: bool) {
    if let Some(canvas) = &view.canvas {
        canvas.set_attribute("aria-busy", if busy { "true" } else { "false" }).ok();
    }
}
