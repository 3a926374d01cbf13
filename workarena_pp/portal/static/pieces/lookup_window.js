// A reference field offers no suggestions. Its button opens a window, which writes the chosen name back.
(() => {
  enhance("[data-lookup]", (input) => {
    const table = input.dataset.lookup;
    for (const name of ["data-lookup", "role", "aria-expanded"]) input.removeAttribute(name);
    const button = create("button", { type: "button", textContent: "…", ariaLabel: "Look up" });
    button.onclick = () => {
      const name = `lookup-${(window.lookingUp ??= []).push(input) - 1}-${performance.timeOrigin}`;
      open(`/lookup/${table}?${new URLSearchParams({ q: input.value.slice(0, 100) })}`, name, "popup");
    };
    input.after(button);
  });

  document.addEventListener("click", (event) => {
    if (!event.target.matches("[data-picks], [data-picks-nothing]")) return;
    event.preventDefault();
    // The window's name says which field asked, and of which page: the opener may have moved on.
    const [, field, page] = window.name.split("-");
    if (event.target.matches("[data-picks]") && String(opener?.performance?.timeOrigin) === page) {
      opener.lookingUp[field].value = event.target.textContent;
    }
    close();
  });
})();
