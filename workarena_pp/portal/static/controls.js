// Disclosures, tabs, dialogs, dependent selects, row selection and the order total.
(() => {
  const controlled = (button) => document.getElementById(button.getAttribute("aria-controls"));

  window.setExpanded = (button, expanded) => {
    button.setAttribute("aria-expanded", expanded);
    controlled(button).hidden = !expanded;
  };

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    if (button.matches("[aria-expanded]")) setExpanded(button, controlled(button).hidden);
    if (button.matches("[data-opens]")) document.getElementById(button.dataset.opens).showModal();
    if (button.matches("[data-closes]")) button.closest("dialog").close();
    if (button.matches("[role=tab]")) {
      for (const tab of button.parentElement.children) {
        tab.setAttribute("aria-selected", tab === button);
        controlled(tab).hidden = tab !== button;
      }
    }
  });

  for (const select of document.querySelectorAll("select[data-parent]")) {
    const parent = select.form.elements[select.dataset.parent];
    parent?.addEventListener("change", () => {
      const choices = JSON.parse(select.dataset.choices)[parent.value] ?? [];
      const kept = choices.includes(select.value) ? select.value : "";
      select.replaceChildren(new Option("-- None --", ""), ...choices.map((choice) => new Option(choice)));
      select.value = kept;
    });
  }

  document.getElementById("selection")?.addEventListener("change", ({ target, currentTarget }) => {
    const boxes = [...currentTarget.querySelectorAll("[name=id]")];
    if (target.matches("[data-selects-all]")) boxes.forEach((box) => (box.checked = target.checked));
    for (const button of document.querySelectorAll("#delete-selected, #edit-selected")) button.disabled = !boxes.some((box) => box.checked);
  });

  const order = document.querySelector("form[data-price]");
  if (order) {
    const showTotal = () => {
      const chosen = [...order.querySelectorAll("[data-surcharge]:checked")];
      const each = chosen.reduce((sum, input) => sum + Number(input.dataset.surcharge), Number(order.dataset.price));
      const total = each * (Number(order.elements.quantity?.value ?? 1) || 0);
      order.querySelector("[data-total]").textContent =
        `Total ${total.toLocaleString("en-US", { style: "currency", currency: "USD" })}`;
    };
    order.addEventListener("input", showTotal);
    showTotal();
  }
})();
