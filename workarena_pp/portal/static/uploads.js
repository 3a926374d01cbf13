// A file over the limit is not sent at all. The server is told, and answers with the form and a message.
document.addEventListener("formdata", ({ target, formData }) => {
  for (const input of target.querySelectorAll("[data-max-bytes]")) {
    if (input.files[0]?.size > Number(input.dataset.maxBytes)) {
      formData.delete(input.name);
      formData.set(`${input.name}-too-large`, "");
    }
  }
});
