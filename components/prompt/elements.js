// Small helpers for building and filling elements.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export function setData(target, values) {
  for (const [name, value] of Object.entries(values)) {
    if (target.dataset[name] !== value) target.dataset[name] = value;
  }
}

// Marks the one button of a group whose data attribute has this value.
export function press(root, name, value) {
  for (const button of root.querySelectorAll(`[data-${name}]`)) {
    button.ariaPressed = button.dataset[name] === String(value);
  }
}

// Each .menu is a button with a popup, which closes on a choice, on Esc, or on a click elsewhere.
export function runMenus(root, signal) {
  const show = (opened) => {
    for (const menu of root.querySelectorAll(".menu")) {
      menu.firstElementChild.ariaExpanded = menu === opened;
      menu.lastElementChild.hidden = menu !== opened;
    }
    opened?.querySelector("[type=search]")?.focus();
  };
  const onClick = ({ target }) => {
    const [menu, button] = [".menu", "button"].map((selector) => target.closest(selector));
    if (menu && button === menu.firstElementChild) show(menu.lastElementChild.hidden ? menu : null);
    else if (!menu || button) show(null);
  };
  document.addEventListener("click", onClick, { signal });
  root.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape") return;
    target.closest(".menu")?.firstElementChild.focus();
    show(null);
  });
}
