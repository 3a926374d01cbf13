// Notices become toasts, which stay until dismissed.
for (const notice of document.querySelectorAll(".notice:is([role=status], [role=alert])")) {
  notice.append(create("button", { textContent: "×", ariaLabel: "Dismiss", onclick: () => notice.remove() }));
  document.querySelector(".toasts").append(notice);
}
