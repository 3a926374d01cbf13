// A full field takes no more, as with `maxlength`. Copying and pasting could double its text until the tab crashed.

addEventListener(
  "beforeinput",
  (event) => {
    const { value, selectionStart, selectionEnd } = event.target;
    if (typeof value !== "string" || !event.inputType.startsWith("insert")) return;
    const text = value.slice(0, selectionStart ?? value.length) + (event.data ?? "\n") + value.slice(selectionEnd ?? value.length);
    // JavaScript counts an emoji twice, and Python once.
    if ([...text].length > MOST_CHARACTERS || text.split("\n").length > MOST_LINE_BREAKS + 1) event.preventDefault();
  },
  true,
);
