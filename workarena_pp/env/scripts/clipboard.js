// All of a browser's episodes share its clipboard. So each notes what it has copied, and pastes only that.

if (location.origin === ORIGIN) {
  for (const type of ["copy", "cut"]) {
    addEventListener(type, () => `${getSelection()}` && (localStorage.copied = getSelection()), true);
  }
  addEventListener(
    "paste",
    (event) => {
      const own = localStorage.copied ?? "";
      if (event.clipboardData.getData("text/plain") === own) return;
      event.preventDefault();
      const text = event.target.matches("textarea") ? own : own.trimEnd().replaceAll("\n", " ");
      if (text && !overflows(event.target, text)) document.execCommand("insertText", false, text);
    },
    true,
  );
}
