// What the controls of an interview do with JavaScript. Each also works without it.

import "./clock.js";
import "./live.js";

document.documentElement.classList.add("scripts");

/** Gives a ranking's choice the first free place, or takes its place away. */
export function toggleRank(select) {
  const all = [...select.closest(".question").querySelectorAll("select")];
  const taken = all.map((each) => each.selectedIndex);
  select.selectedIndex = select.selectedIndex ? 0 : all.map((_, at) => at + 1).find((place) => !taken.includes(place));
}

/** An exclusive choice clears the others, and any other clears it. */
export function keepExclusive(box) {
  if (!box.checked) return;
  for (const other of box.closest(".choices").querySelectorAll("input")) {
    if (other !== box && ("exclusive" in box.dataset || "exclusive" in other.dataset)) other.checked = false;
  }
}

function locate(button) {
  const input = button.parentElement.querySelector("[data-focus]"), status = button.nextElementSibling;
  status.textContent = "…";
  const found = ({ coords }) => {
    const point = [coords.latitude.toFixed(6), coords.longitude.toFixed(6), (coords.altitude ?? 0).toFixed(1), coords.accuracy.toFixed(1)].join(" ");
    input.value = input.matches("textarea") && input.value.trim() ? `${input.value.trim()};${point}` : point;
    status.textContent = "";
    input.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const failed = () => (status.textContent = button.dataset.locate);
  navigator.geolocation.getCurrentPosition(found, failed, { enableHighAccuracy: true, timeout: 30_000 });
}

addEventListener("click", (event) => {
  const ranked = event.target.closest(".choice-ranked"), button = event.target.closest("[data-locate]");
  if (button) locate(button);
  if (!ranked || event.target.closest("select, a")) return;
  event.preventDefault();
  toggleRank(ranked.querySelector("select"));
});

addEventListener("input", ({ target }) => {
  const question = target.closest(".question");
  if (!question) return;
  if (target.matches(".choices [type=checkbox]")) keepExclusive(target);
  if (target.matches("[type=range]")) question.querySelector("[data-focus]").value = target.value;
  else if (question.querySelector("[type=range]")) question.querySelector("[type=range]").value = target.value;
  if (!target.matches(".choice-ranked select")) return;
  for (const other of question.querySelectorAll("select")) {
    if (other !== target && other.selectedIndex === target.selectedIndex) other.selectedIndex = 0;
  }
});
