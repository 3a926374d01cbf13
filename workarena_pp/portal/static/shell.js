// The menu, the user menu, and keeping the address bar in step with the content frame.
(() => {
  if (window !== top && location.pathname.startsWith("/ui/")) {
    top.history.replaceState(null, "", location.pathname.replace("/ui/", "/nav/") + location.search);
    top.document.title = `${document.title} | Norvale Service Portal`;
  }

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

  const account = document.querySelector(".account");
  document.addEventListener("click", ({ target }) => target !== account && setExpanded(account, false));
  addEventListener("blur", () => document.activeElement.matches("iframe") && setExpanded(account, false));

  for (const form of document.querySelectorAll("[data-impersonate]")) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const body = new URLSearchParams(new FormData(form));
      portalFetch("/api/impersonate", { method: "POST", body }, async (response) => {
        if (response.ok) return location.assign("/");
        Object.assign(form.querySelector("[role=alert]"), { textContent: await response.text(), hidden: false });
      });
    });
  }
})();
