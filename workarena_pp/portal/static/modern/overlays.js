// Notices become toasts, which stay until dismissed. The rail's panels close as menus do.
(() => {
  for (const notice of document.querySelectorAll(".notice:is([role=status], [role=alert])")) {
    const dismiss = create("button", { textContent: "×", ariaLabel: "Dismiss", onclick: () => notice.remove() });
    notice.append(dismiss);
    document.querySelector(".toasts").append(notice);
  }

  const closePanels = (except) => {
    for (const button of document.querySelectorAll(".rail [aria-expanded=true]")) {
      if (button !== except) setExpanded(button, false);
    }
  };
  document.addEventListener("click", ({ target }) => target.closest(".rail [role=menu]") || closePanels(target));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closePanels());
})();
