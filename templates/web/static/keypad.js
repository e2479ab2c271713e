// On a touch screen, a box for a number gets a keypad, since a phone's own hides − ( ) and ^.

const NUMBERS = "7 8 9 ( ) ⌫ 4 5 6 × ÷ ^ 1 2 3 + − √ 0 . , eˣ ln abc".split(" ");
const TYPES = { "−": "-", "×": "*", "÷": "/", "√": "sqrt(", eˣ: "exp(", ln: "ln(", ",": ", " };
const NAMES = {
  "(": "Open bracket", ")": "Close bracket", "⌫": "Delete", "×": "Times", "÷": "Divided by",
  "^": "To the power", "+": "Plus", "−": "Minus", "√": "Square root", ".": "Point", ",": "Comma",
  // A name starts with the letters on its key, so that someone using voice control can say them.
  eˣ: "eˣ, exponential", ln: "ln, natural log", abc: "abc, use the keyboard", ans: "ans, last result",
};
const LAST_KEY = /(sqrt\(|exp\(|ln\(|ans|, |.)$/u;

function keysFor(box) {
  if (box.parentElement.querySelector("[data-member]")) return ["⌫", "abc"];
  return box.id === "sum" ? NUMBERS.map((key) => (key === "," ? "ans" : key)) : NUMBERS;
}

function press(box, key) {
  let [start, end] = [box.selectionStart, box.selectionEnd];
  if (key === "⌫" && start === end) start -= box.value.slice(0, start).match(LAST_KEY)?.[0].length ?? 0;
  box.focus({ preventScroll: true });
  box.setRangeText(key === "⌫" ? "" : (TYPES[key] ?? key), start, end, "end");
  if (box.selectionEnd === box.value.length) box.scrollLeft = box.scrollWidth;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function addKeypad(box) {
  const keypad = Object.assign(document.createElement("div"), { className: "keypad", role: "group", ariaLabel: "Keypad" });
  for (const key of keysFor(box)) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: key });
    if (key in NAMES) button.ariaLabel = NAMES[key];
    button.classList.toggle("digit", /[\d.]/.test(key));
    button.addEventListener("click", () => {
      if (key !== "abc") return press(box, key);
      box.inputMode = box.inputMode === "none" ? "text" : "none";
      button.ariaPressed = box.inputMode === "text";
      box.blur(); // A phone looks at the mode only as the focus arrives.
      box.focus();
    });
    keypad.append(button);
  }
  keypad.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps its caret.
  // A tap on the box brings up the keypad, as it would a phone's keyboard. The calculator's is always in view.
  box.addEventListener("click", () => {
    if (box.inputMode === "none" && box.id !== "sum") keypad.scrollIntoView({ block: "nearest" });
  });
  const entry = box.closest(".entry");
  (entry.nextElementSibling?.matches("#reading") ? entry.nextElementSibling : entry).after(keypad);
}

if (matchMedia("(pointer: coarse)").matches) {
  for (const box of document.querySelectorAll(".entry input:not([type])")) {
    box.inputMode = "none";
    // Where a page has several boxes, each gets its keypad as it is first used.
    if (box.matches("#typed, #sum, [autofocus]")) addKeypad(box);
    else box.addEventListener("focus", () => addKeypad(box), { once: true });
  }
}
