// Reading the bench's fields as one item.

const LONGEST_SIDE = 1280;

export class Mistake extends Error {
  constructor(message, field) {
    super(message);
    this.field = field;
  }
}

export function numberIn(input) {
  const text = input.value.trim().replace("−", "-");
  const { name } = input.dataset;
  if (!text) throw new Mistake(`Enter ${name}. A blank is never a pass.`, input);
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text) && (1.5).toLocaleString() !== "1,5") {
    throw new Mistake(`${name} can be read in two ways. Write ${text.replace(",", ".")} or ${text.replace(",", "")}.`, input);
  }
  if (!/^[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)$/.test(text)) throw new Mistake(`${name} is “${text}”. Enter a number.`, input);
  return Number(text.replace(",", "."));
}

export function isOutside(input) {
  const value = Number(input.value.trim().replace(",", ".") || NaN);
  return value < parseFloat(input.dataset.lower) || value > parseFloat(input.dataset.upper);
}

export function readingsIn(inputs) {
  return Object.fromEntries(inputs.map((input) => [input.dataset.name, numberIn(input)]));
}

// What the sheet's choices say. Each has data-kind (pass_fail, count, type or other) and data-count.
export function defectsIn(choices) {
  const of = (...kinds) => choices.map((choice) => choice.dataset).filter(({ kind }) => kinds.includes(kind));
  const observed = ({ name, kind, count }) => [name, kind === "count" ? +count : count === "0"];
  return {
    observations: Object.fromEntries(of("pass_fail", "count").map(observed)),
    defect_types: Object.fromEntries(of("type").filter(({ count }) => +count).map(({ name, count }) => [name, +count])),
    defects: +of("other")[0].count,
  };
}

// A camera's picture, made small enough to wait on the device, as base64 of a JPEG.
export async function shrunk(file) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(LONGEST_SIDE / Math.max(picture.width, picture.height), 1);
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(picture, 0, 0, width, height);
  return canvas.toDataURL("image/jpeg", 0.8).split(",")[1];
}
