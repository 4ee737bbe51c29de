// The copy button. Everything else on the pages works without a script.
const button = document.querySelector("button.copy");

async function copy() {
  const format = document.querySelector("[name=format]:checked").value;
  const text = document.querySelector(`[data-format="${format}"] pre`);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    // Over plain HTTP, only loopback has a clipboard to write to.
    getSelection().selectAllChildren(text);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

if (button) {
  button.hidden = false;
  button.addEventListener("click", copy);
}
