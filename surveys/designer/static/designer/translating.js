// Asks before a page of translations is left unsaved.

const form = document.getElementById("translations");
let unsaved = false;
form?.addEventListener("input", () => (unsaved = true));
form?.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
