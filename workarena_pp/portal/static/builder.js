// The rows of a list's condition builder. They are ordinary inputs of a GET form.
(() => {
  const form = document.getElementById("builder");
  if (!form) return;
  const { fields, valueless, conditions, sort } = JSON.parse(form.dataset.builder);

  const select = (name, choices, value) => {
    const element = create("select", { name });
    element.append(...choices.map((choice) => new Option(choice, choice, false, choice === value)));
    return element;
  };

  const fieldSelect = (name, barred, value) => {
    const element = create("select", { name });
    element.append(new Option("-- Choose a field --", ""));
    for (const field of fields) {
      const option = new Option(field.mark === barred ? `${field.label} (${barred})` : field.label, field.name);
      element.append(Object.assign(option, { disabled: field.mark === barred }));
    }
    element.value = value ?? "";
    return element;
  };

  const valueControl = (field, operator, value) => {
    if (!field || valueless.includes(operator)) return create("input", { type: "hidden", name: "value" });
    if (field.choices.length) return select("value", field.choices, value);
    const input = create("input", { name: "value", value: value ?? "" });
    if (field.kind.startsWith("date")) input.placeholder = "YYYY-MM-DD";
    if (!field.target) return input;
    Object.assign(input, { role: "combobox", ariaExpanded: false }).dataset.lookup = field.target;
    const wrapper = create("span", { className: "lookup" });
    wrapper.append(input);
    return wrapper;
  };

  const PARTS = { field: "field", op: "operator", value: "value", sort: "field", dir: "direction" };
  const relabel = () => {
    for (const [kind, title] of [["condition", "Condition"], ["sort", "Sort key"]]) {
      form.querySelectorAll(`[data-rows=${kind}] > div`).forEach((row, index) => {
        const name = `${title} ${index + 1}`;
        row.dataset.title = name;
        row.querySelectorAll("[name]").forEach((control) => (control.ariaLabel = `${name} ${PARTS[control.name]}`));
        row.lastChild.ariaLabel = `Remove ${name.toLowerCase()}`;
      });
    }
  };

  const addRow = (kind, ...controls) => {
    const row = create("div", { className: "builder-row" });
    const remove = create("button", { type: "button", textContent: "Remove" });
    remove.onclick = () => (row.remove(), relabel());
    row.append(...controls, remove);
    form.querySelector(`[data-rows=${kind}]`).append(row);
    relabel();
  };

  const add = {
    condition(given = {}) {
      const chooser = fieldSelect("field", "not filterable", given.field);
      const field = () => fields.find((each) => each.name === chooser.value);
      const operator = select("op", field()?.operators ?? ["is"], given.operator);
      let value = valueControl(field(), operator.value, given.value);
      const renewValue = () => {
        const renewed = valueControl(field(), operator.value);
        value.replaceWith(renewed);
        value = renewed;
        relabel();
      };
      chooser.onchange = () => {
        operator.replaceChildren(...(field()?.operators ?? ["is"]).map((name) => new Option(name)));
        renewValue();
      };
      operator.onchange = () => valueless.includes(operator.value) !== (value.type === "hidden") && renewValue();
      addRow("condition", chooser, operator, value);
    },
    sort(given = {}) {
      const direction = select("dir", ["ascending", "descending"], given.direction);
      addRow("sort", fieldSelect("sort", "not sortable", given.field), direction);
    },
  };

  conditions.forEach((condition) => add.condition(condition));
  sort.forEach((key) => add.sort(key));
  form.addEventListener("click", ({ target }) => add[target.dataset.adds]?.());
})();
