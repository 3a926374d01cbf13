// The rail's panels close as menus do.
(() => {
  const closePanels = (except) => {
    for (const button of document.querySelectorAll(".rail [aria-expanded=true]")) {
      if (button !== except) setExpanded(button, false);
    }
  };
  document.addEventListener("click", ({ target }) => target.closest(".rail [role=menu]") || closePanels(target));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closePanels());
})();
