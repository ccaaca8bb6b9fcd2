const root = document.documentElement;
const followTheme = () => root.classList.toggle("dark-mode", root.dataset.bsTheme === "dark");
addEventListener("themechange", followTheme);
followTheme();

const reference = document.getElementById("reference");
// Closed at first: there are hundreds of calls.
const closed = { docExpansion: "none", defaultModelsExpandDepth: -1 };
SwaggerUIBundle({ url: reference.dataset.schema, domNode: reference, filter: true, validatorUrl: null, ...closed });
