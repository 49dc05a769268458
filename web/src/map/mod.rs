//! The Block map tab.

use leptos::prelude::*;

/// Fills its panel, a flex column of fixed height. It stays mounted, and hidden, while another tab is open.
#[component]
pub fn BlockMap() -> impl IntoView {
    view! { <div class="map"></div> }
}
