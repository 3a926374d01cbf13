// A form that changes something is sent on purpose, once, and with no more than was changed in it.
(() => {
  const posts = (form) => form?.getAttribute("method") === "post";

  // Enter in a field would press the form's first button, even a Delete in a closed dialog.
  // An open dialog asks for one thing, and there Enter confirms it.
  const holdBack = (event) => {
    if (event.target.matches("input:not([type=file], dialog *)") && posts(event.target.form)) event.preventDefault();
  };
  document.addEventListener("keydown", (event) => event.key === "Enter" && holdBack(event));
  document.addEventListener("beforeinput", (event) => event.data === "\n" && holdBack(event));

  // The second click of a double click may also land on the next page, where another button has taken the place.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (event.detail > 1 && button?.type === "submit" && posts(button.form)) event.preventDefault();
  });

  let isSent = false;
  document.addEventListener("submit", (event) => {
    if (!posts(event.target)) return;
    if (isSent) event.preventDefault();
    isSent = true;
  });
  // A browser may bring the page back as it was, and a person may stop the sending and type on.
  for (const type of ["pageshow", "input"]) addEventListener(type, () => (isSent = false));

  // A page that answers a form, as one with complaints does, becomes an ordinary one in the history.
  // Otherwise going back to it is an error, and reloading it sends the form again.
  history.replaceState(history.state, "");

  // data-edited names the fields that already differed from the record when the page came.
  const form = document.querySelector("form[data-edited]");
  if (!form) return;
  const valueOf = (control) => (control.type === "checkbox" ? control.checked : control.value);
  const edited = form.dataset.edited.split(" ");
  const unedited = [...form.elements].filter(({ name }) => name && !edited.includes(name));
  const loaded = new Map(unedited.map((control) => [control, valueOf(control)]));
  form.addEventListener("formdata", ({ formData }) => {
    for (const [control, value] of loaded) if (valueOf(control) === value) formData.append("untouched", control.name);
  });
})();
