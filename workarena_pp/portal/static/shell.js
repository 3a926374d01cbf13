// The user menu, impersonation, and keeping the address bar in step with the content frame.
(() => {
  if (window !== top && location.pathname.startsWith("/ui/")) {
    top.history.replaceState(null, "", location.pathname.replace("/ui/", "/nav/") + location.search);
    top.document.title = `${document.title} | Norvale Service Portal`;
  }

  const account = document.querySelector(".account");
  if (account) {
    document.addEventListener("click", ({ target }) => target !== account && setExpanded(account, false));
    addEventListener("blur", () => document.activeElement.matches("iframe") && setExpanded(account, false));
  }

  for (const form of document.querySelectorAll("[data-impersonate]")) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const body = new URLSearchParams(new FormData(form));
      portalFetch("/api/impersonate", { method: "POST", body }, async (response) => {
        if (response.ok) return (form.target === "_parent" ? parent : window).location.assign("/");
        Object.assign(form.querySelector("[role=alert]"), { textContent: await response.text(), hidden: false });
      });
    });
  }
})();
