// Sends the device's own time and offset with any form that has a field for them.

addEventListener("formdata", ({ formData }) => {
  if (!formData.has("device_time")) return;
  const now = new Date(), offset = -now.getTimezoneOffset();
  const local = new Date(now.getTime() + offset * 60_000).toISOString().slice(0, 19);
  const zone = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  formData.set("device_time", `${local}${offset < 0 ? "-" : "+"}${zone}`);
}, true);
