//! Line icons on a 16-pixel grid.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Check,
    Cross,
    Dash,
    Down,
    File,
    First,
    Last,
    Left,
    Link,
    Moon,
    Pin,
    Right,
    Sun,
}

impl Icon {
    pub fn view(self) -> impl IntoView {
        let path = match self {
            Self::Check => "M3 8.5l3.2 3.2L13 4.8",
            Self::Cross => "M4 4l8 8M12 4l-8 8",
            Self::Dash => "M4 8h8",
            Self::Down => "M4.5 6.5L8 10l3.5-3.5",
            Self::File => "M9 1.8H3.5v12.4h9V5.3zM9 1.8v3.5h3.5",
            Self::First => "M11.5 4.5L8 8l3.5 3.5M4.5 4.5v7",
            Self::Last => "M4.5 4.5L8 8l-3.5 3.5M11.5 4.5v7",
            Self::Left => "M9.5 4.5L6 8l3.5 3.5",
            Self::Link => {
                "M6.8 9.2a2.8 2.8 0 0 0 4 0l2.3-2.3a2.8 2.8 0 0 0-4-4l-.7.7M9.2 6.8a2.8 2.8 0 0 0-4 0L2.9 9.1a2.8 2.8 0 0 0 4 4l.7-.7"
            }
            Self::Moon => "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
            Self::Pin => "M5.5 2.5h5M6.5 2.5v4L4.5 9.5h7l-2-3v-4M8 9.5v4",
            Self::Right => "M6.5 4.5L10 8l-3.5 3.5",
            Self::Sun => {
                "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7"
            }
        };
        view! {
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
                <path d=path />
            </svg>
        }
    }
}
