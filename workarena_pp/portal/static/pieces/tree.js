// The menu as a tree: one application open at a time, and the box that filters it.
(() => {
  const menu = document.querySelector(".menu");
  if (!menu) return;
  const filter = menu.querySelector("input");
  const applications = [...menu.querySelectorAll("button")];
  const groupsAround = (link) => [link.parentElement, link.parentElement.parentElement].map((each) => each.ariaLabel ?? "");

  menu.addEventListener("click", ({ target }) => {
    if (target.matches("button") && !filter.value.trim()) {
      applications.forEach((other) => other !== target && setExpanded(other, false));
    } else if (target.matches("a")) {
      menu.querySelector("[aria-current]")?.removeAttribute("aria-current");
      target.ariaCurrent = "page";
    }
  });

  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/[\s>]+/).filter(Boolean);
    for (const link of menu.querySelectorAll("a")) {
      const path = [...groupsAround(link), link.textContent].join(" ").toLowerCase();
      link.hidden = !words.every((word) => path.includes(word));
    }
    const isEmpty = (group) => !group.querySelector("a:not([hidden])");
    menu.querySelectorAll("[role=group] [role=group]").forEach((group) => (group.hidden = isEmpty(group)));
    for (const button of applications) {
      button.hidden = isEmpty(button.nextElementSibling);
      setExpanded(button, words.length > 0 && !button.hidden);
    }
    menu.querySelector("p").hidden = applications.some((button) => !button.hidden);
  });
})();
