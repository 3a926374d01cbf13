// A file chooser in the page, for computer use: the browser's own is in no screenshot.
// It only notes what is asked and chosen. After each gesture, the environment answers.
(() => {
  const STYLE = `
    file-chooser { position: fixed; inset: 0; z-index: 99; display: grid; place-items: center; background: #1d253366; font: 13px/1.4 "Liberation Sans", Arial, sans-serif; }
    file-chooser form { display: grid; gap: 10px; width: 440px; padding: 20px; border-radius: 10px; background: #fff; color: #1d2533; }
    file-chooser h2 { font-size: 16px; }
    file-list { display: block; height: 200px; overflow-y: auto; border: 1px solid #c3cbd8; }
    file-list button { display: block; width: 100%; border: 0; border-radius: 0; background: none; font-weight: normal; text-align: left; }
    file-list button[aria-pressed=true] { background: #cfe0fc; }
    file-list p { padding: 12px; }
    file-chooser label { display: grid; grid-template-columns: auto 1fr; align-items: center; gap: 10px; }
    file-chooser .buttons { margin: 0; }`;

  addEventListener(
    "click",
    (event) => {
      if (!event.target.matches?.("input[type=file]")) return;
      event.preventDefault();
      Object.assign(top.fileChooser, { input: event.target, isAsked: true });
    },
    true,
  );
  if (window !== top) return;

  const create = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  const chooser = (window.fileChooser = { input: null, isAsked: false, chosen: null });

  chooser.takeNews = () => {
    const { input, isAsked, chosen } = chooser;
    Object.assign(chooser, { isAsked: false, chosen: null });
    // The rest of a double click on Open lands on the page beneath, and may leave it.
    return input?.isConnected && input.ownerDocument.defaultView ? { isAsked, chosen } : {};
  };

  chooser.show = (names) => {
    document.querySelector("file-chooser")?.remove();
    const field = create("input", { autocomplete: "off" });
    const complaint = create("p", { className: "complaint", textContent: "\u00a0" });
    const close = () => (cover.remove(), chooser.input.focus({ preventScroll: true }));
    // Back or a reload can take the field's frame away from under it.
    chooser.input.ownerDocument.defaultView.addEventListener("pagehide", () => cover.remove());
    const choose = () => {
      const name = field.value.trim();
      if (!names.includes(name)) return void (complaint.textContent = "Choose one of the files in the list.");
      chooser.chosen = name;
      close();
    };
    const rows = names.map((name) => {
      const row = create("button", { type: "button", textContent: name, ariaPressed: false, tabIndex: -1, ondblclick: choose });
      row.onclick = () => {
        for (const each of rows) each.ariaPressed = each === row;
        field.value = name;
        field.focus();
      };
      return row;
    });
    const nothing = create("p", { textContent: "Nothing has been saved to Files yet." });
    const cancel = create("button", { type: "button", textContent: "Cancel", onclick: close });
    const open = create("button", { type: "button", className: "primary", textContent: "Open", onclick: choose });
    const form = create(
      "form",
      { role: "alertdialog", ariaLabel: "Choose a file" },
      create("h2", { textContent: "Choose a file from Files" }),
      create("file-list", {}, ...(rows.length ? rows : [nothing])),
      create("label", {}, "File name", field),
      complaint,
      create("div", { className: "buttons" }, cancel, open),
    );
    const cover = create("file-chooser", { tabIndex: -1 }, create("style", { textContent: STYLE }), form);
    // The page beneath gets neither keys nor the wheel.
    cover.onwheel = (event) => event.stopPropagation();
    cover.onkeydown = (event) => {
      event.stopPropagation();
      const stops = [field, cancel, open];
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.key === "Escape") close();
      else if (event.key === "Tab") stops.at((stops.indexOf(event.target) + (event.shiftKey ? -1 : 1)) % 3).focus();
      else if (event.key === "Enter" && event.target !== cancel) choose();
      else if (step) {
        const row = rows[Math.max(0, names.indexOf(field.value) + step)];
        row?.click();
        row?.scrollIntoView({ block: "nearest" });
      } else return;
      event.preventDefault();
    };
    document.documentElement.append(cover); // The body may be a frameset.
    field.focus();
  };
})();
