// A tile whose request fails says so, instead of loading for ever.
for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  addEventListener(failure, ({ target }) => {
    const waiting = target.querySelector(".tile-waiting");
    if (waiting) waiting.textContent = "This tile could not be loaded. Reload the page to try again.";
  });
}
