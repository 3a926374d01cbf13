// A full field takes no more, as with `maxlength`. Copying and pasting could double its text until the tab crashed.

function overflows({ value, selectionStart, selectionEnd }, inserted) {
  if (typeof value !== "string") return false;
  const text = value.slice(0, selectionStart ?? value.length) + inserted + value.slice(selectionEnd ?? value.length);
  // JavaScript counts an emoji twice, and Python once.
  return [...text].length > MOST_CHARACTERS || text.split("\n").length > MOST_LINE_BREAKS + 1;
}

addEventListener(
  "beforeinput",
  (event) => event.inputType.startsWith("insert") && overflows(event.target, event.data ?? "\n") && event.preventDefault(),
  true,
);
