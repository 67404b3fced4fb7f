/// Leptos does not escape a textarea's children, and a browser drops its first newline.
pub fn textarea_content(text: &str) -> String {
    format!("\n{}", text.replace('&', "&amp;").replace('<', "&lt;"))
}
