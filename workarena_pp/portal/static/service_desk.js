// The header's search loads into the content frame as a link would, since the header itself is not leaving.
document.querySelector("form.everything[target]")?.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  top.frames[form.target].location.assign(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  form.reset();
});
