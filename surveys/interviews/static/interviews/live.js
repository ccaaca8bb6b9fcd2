// Keeps a page whose questions depend on one another up to date. The server runs the logic.

let latest = Promise.resolve();
let waiting = 0;

/** Posts the form as the button `action` would, and gives the reply with its document. */
export async function post(form, action, { files = true } = {}) {
  const body = new FormData(form);
  body.set("do", action);
  if (!files) for (const name of [...body.keys()]) if (name.startsWith("file:")) body.delete(name);
  const reply = await fetch(form.action, { method: "POST", body });
  return { reply, page: new DOMParser().parseFromString(await reply.text(), "text/html") };
}

/** Resolves, once all earlier refreshes have, to whether this one brought anything new to read. */
export function refresh(form) {
  waiting++;
  // Without a connection the page stays as it is, and Next does the same work.
  return (latest = latest.then(() => redraw(form)).catch(() => false).finally(() => waiting--));
}

export const settled = () => latest;

async function redraw(form) {
  const { reply, page } = await post(form, "refresh", { files: false });
  const list = form.querySelector(".questions"), fresh = page.querySelector(".questions");
  if (reply.redirected || !fresh) return false;
  const focused = document.activeElement.closest(".question");
  const drawn = new Map([...list.children].map((question) => [question.dataset.path, question]));
  const wanted = [...fresh.children].map((question) => keptOr(question, drawn.get(question.dataset.path)));
  for (const question of drawn.values()) if (!wanted.includes(question)) question.remove();
  const added = wanted.filter((question) => !list.contains(question));
  wanted.forEach((question, at) => list.children[at] === question || list.insertBefore(question, list.children[at] ?? null));
  if (focused && !focused.isConnected) wanted.find((each) => each.dataset.path === focused.dataset.path)?.querySelector("[data-focus]")?.focus();
  return added.some((question) => !drawn.has(question.dataset.path) || question.querySelector(".field-error"));
}

// A question that has not changed is left alone, with whatever has been typed in it since the request left.
function keptOr(fresh, drawn) {
  fresh.removeAttribute("autofocus");
  fresh.querySelector("[autofocus]")?.removeAttribute("autofocus");
  if (drawn?.dataset.shape !== fresh.dataset.shape) return fresh;
  const seen = "[name^='seen:']";
  drawn.querySelector(seen)?.replaceWith(fresh.querySelector(seen));
  return drawn;
}

addEventListener("change", ({ target }) => {
  const quiet = ["file", "rank"].includes(target.closest(".question")?.dataset.kind);
  if (target.closest("[data-live]") && !quiet && target.validity.valid) refresh(target.form);
});

// Leaving waits for a refresh on its way, whose save would otherwise look like another tab's.
addEventListener("submit", async (event) => {
  if (!waiting) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const news = await latest;
  if (!news || event.submitter?.value !== "next") event.target.requestSubmit(event.submitter);
}, true);
