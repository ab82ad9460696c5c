// Keeps one view for a component's element across Streamlit's renders.

const views = new WeakMap();

// `new View(root, component, signal)` runs once, and `view.update(component)` at each render.
// The signal aborts when the element leaves the page.
export function mount(component, selector, View) {
  const root = component.parentElement.querySelector(selector);
  if (!root?.isConnected) return; // the page changed while this module was loading
  if (!views.has(root)) {
    const lifetime = new AbortController();
    // Streamlit would take these for its own shortcuts, such as R to run the script again.
    for (const type of ["keydown", "keypress", "keyup", "input"]) {
      root.addEventListener(type, (event) => event.stopPropagation());
    }
    views.set(root, { view: new View(root, component, lifetime.signal), lifetime });
  }
  const { view, lifetime } = views.get(root);
  view.update(component);
  // Streamlit also cleans up after a render that a newer one has overtaken; the view stays then.
  return () => setTimeout(() => root.isConnected || lifetime.abort());
}
