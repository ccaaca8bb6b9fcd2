// Points to the benches at which this device still holds items that the server lacks.

import { isUnsaved, outboxesOf } from "./outbox.js";

const notice = document.querySelector("[data-unsaved]");
for (const { code, url, steps } of outboxesOf(notice.dataset.unsaved)) {
  if (!steps.some(isUnsaved)) continue;
  notice.querySelector("div").append(" ", Object.assign(document.createElement("a"), { href: url, textContent: `Lot ${code}` }));
  notice.hidden = false;
}
