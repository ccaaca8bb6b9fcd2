// What an inspector has tapped, kept on the device until the server has it. Steps go out one at a time, in order.

const PREFIX = "samplewise.bench";
const PATIENCE_MS = 15000;

// crypto.randomUUID exists only on HTTPS and loopback, and a plant's tablets may have neither.
export function newKey() {
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

export function outboxesOf(user) {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(`${PREFIX}.${user}.`));
  return names.map((name) => JSON.parse(localStorage[name]));
}

export const isUnsaved = (step) => !step.saved && !step.refused;

// A step is {id, kind, key, ...}, where `kind` is item, photo or undo, and `key` is the item's.
export class Outbox extends EventTarget {
  offline = false;
  // The server's refusal of the first step, behind which the rest wait. Skipping it could lose a defect.
  problem = null;
  #name;
  #place;
  #busy = false;
  #again = false;

  constructor({ user, id, code, url }, state) {
    super();
    this.#name = `${PREFIX}.${user}.${id}`;
    this.#place = { code, url };
    // A page reloaded without a connection is an old copy.
    const kept = JSON.parse(sessionStorage.getItem(PREFIX));
    this.state = kept?.name === this.#name && kept.state.revision > state.revision ? kept.state : state;
    addEventListener("storage", ({ key }) => key === this.#name && this.#changed());
    addEventListener("online", () => this.sync());
  }

  // Read afresh each time, as another tab may share it.
  get steps() {
    return JSON.parse(localStorage.getItem(this.#name))?.steps ?? [];
  }

  // Throws, and stores nothing, if the device has no room.
  add(...steps) {
    this.#store([...this.steps, ...steps.map((step) => ({ id: newKey(), ...step }))]);
    this.sync();
  }

  remove(unwanted) {
    this.#store(this.steps.filter((step) => !unwanted(step)));
  }

  async sync() {
    this.#again = true;
    if (this.#busy) return;
    this.#busy = true;
    try {
      while (this.#again) {
        this.#again = false;
        await this.#refresh(await this.#sendAll());
      }
      this.offline = false;
    } catch {
      this.offline = true;
    }
    this.#busy = false;
    this.#changed();
  }

  async #sendAll() {
    for (let step; (step = this.steps.find(isUnsaved)); ) {
      this.#mark(step, { tried: true });
      const reply = await this.#send(step);
      if (!reply.ok) return { step, ...(await refusal(reply)) };
      this.#mark(step, { saved: true, photo: undefined });
    }
    return null;
  }

  async #refresh(problem) {
    const saved = new Set(this.steps.filter((step) => step.saved).map((step) => step.id));
    const reply = await this.#call(`state/?after=${this.state.revision}`);
    if (reply.status === 200) this.#keep(await reply.json());
    if (reply.ok) this.remove((step) => saved.has(step.id));
    else problem ??= await refusal(reply);
    if (problem?.status === 409 && problem.step.kind === "item" && ["decided", "cancelled"].includes(this.state.status)) {
      this.#refuse(problem.step);
      [problem, this.#again] = [null, true];
    }
    this.problem = problem;
  }

  // The lot was closed before the item arrived. It stays in view, unless the inspector had undone it.
  #refuse(item) {
    const undone = this.steps.some((step) => step.kind === "undo" && step.key === item.key);
    this.remove((step) => step.key === item.key && (undone || step.kind !== "item"));
    this.#mark(item, { refused: true });
  }

  #send({ kind, key, entry, photo }) {
    if (kind !== "photo") {
      const [path, body] = kind === "item" ? ["items/", { key, ...entry }] : [`items/${key}/undo/`, {}];
      return this.#call(path, JSON.stringify(body), { "Content-Type": "application/json" });
    }
    const body = new FormData();
    body.set("photo", new Blob([Uint8Array.from(atob(photo), (letter) => letter.charCodeAt(0))]), "photo.jpg");
    return this.#call(`items/${key}/photo/`, body);
  }

  async #call(path, body, headers = {}) {
    headers["X-CSRFToken"] = document.cookie.match(/samplewise_csrf=([^;]+)/)?.[1];
    const options = { method: body ? "POST" : "GET", body, headers, cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) };
    const reply = await fetch(this.#place.url + path, options);
    // A network's own sign-in page can answer 200 in the server's stead.
    const ours = reply.status === 204 || reply.headers.get("Content-Type")?.startsWith("application/json");
    if (reply.status >= 500 || !ours) throw new Error("The server did not answer.");
    return reply;
  }

  #keep(state) {
    this.state = state;
    sessionStorage.setItem(PREFIX, JSON.stringify({ name: this.#name, state }));
  }

  #mark({ id }, marks) {
    this.#store(this.steps.map((step) => (step.id === id ? { ...step, ...marks } : step)));
  }

  #store(steps) {
    if (steps.length) localStorage.setItem(this.#name, JSON.stringify({ ...this.#place, steps }));
    else localStorage.removeItem(this.#name);
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

async function refusal(reply) {
  return { status: reply.status, detail: (await reply.json()).detail };
}
