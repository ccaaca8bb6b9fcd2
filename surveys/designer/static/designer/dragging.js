// Reordering by drag, for the outline and for rows of choices.

import { root } from "./draft.js";

// `dropped` gets the dragged element, the one under the pointer, and "before", "after" or "into".
export function draggable(selector, dropped) {
  let dragged, over;
  const leave = () => over && delete over.dataset.drop;
  root.addEventListener("dragstart", (event) => {
    dragged = event.target.closest?.(selector);
    if (dragged) event.dataTransfer.effectAllowed = "move";
  });
  root.addEventListener("dragover", (event) => {
    leave();
    over = dragged && event.target.closest(selector);
    if (!over || over === dragged || over.parentElement !== dragged.parentElement) return;
    event.preventDefault();
    const { top, height } = over.getBoundingClientRect();
    const share = (event.clientY - top) / height;
    over.dataset.drop = share < 0.45 ? "before" : over.matches(".line-group") ? "into" : "after";
  });
  root.addEventListener("drop", (event) => {
    if (!dragged || !over?.dataset.drop) return;
    event.preventDefault();
    dropped(dragged, over, over.dataset.drop);
  });
  root.addEventListener("dragend", () => {
    leave();
    dragged = null;
  });
}
