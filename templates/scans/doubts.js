// A settled answer is remembered under its picture's name, which the same scan gives again.
const table = JSON.parse(document.getElementById("table").textContent);
const forms = [...document.forms];
const save = document.getElementById("save");
const settled = new Map();

function settle(form, answer) {
  if (answer === null) settled.delete(form);
  else settled.set(form, answer);
  form.classList.toggle("settled", answer !== null);
  for (const button of form.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button.value === answer);
  }
  document.getElementById("count").textContent = `${settled.size} of ${forms.length} settled`;
}

function remember(form, answer) {
  settle(form, answer);
  if (answer === null) localStorage.removeItem(form.dataset.name);
  else localStorage.setItem(form.dataset.name, answer);
}

for (const [i, form] of forms.entries()) {
  const input = form.querySelector("input");
  const onward = (control) => {
    forms[i + 1]?.scrollIntoView({ block: "center" });
    (forms[i + 1]?.querySelector(control) ?? save).focus({ preventScroll: true });
  };
  input.addEventListener("input", () => remember(form, input.value.trim() || null));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onward("input");
  });
  for (const button of form.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      remember(form, (input.value = button.value));
      // A tap must not raise a phone's keyboard over the next picture.
      onward(matchMedia("(pointer: coarse)").matches ? "button" : "input");
    });
  }
  const earlier = localStorage.getItem(form.dataset.name);
  input.value = earlier ?? "";
  settle(form, earlier);
}

save.addEventListener("click", () => {
  const rows = table.map((row) => [...row]);
  for (const [form, answer] of settled) {
    rows[form.dataset.row][form.dataset.column] = answer.replace(/^[=+@]/, "'$&");
  }
  const lines = rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join());
  const file = new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" });
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(file), download: save.dataset.file }).click();
});
