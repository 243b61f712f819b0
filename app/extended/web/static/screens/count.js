// The count form stores each change in the server's draft while the user types. Until the server has
// acknowledged a change, localStorage holds it, so it survives a reload, Back and a stopped server.
for (const form of document.querySelectorAll("form#count")) {
  const saveDelayMs = 500, retryDelayMs = 3000;
  const inputs = [...form.querySelectorAll(".count-row .input-box input")];
  const lastSavedID = form.elements.last_saved.value;
  const storageKey = "count-draft:" + new URL(form.action).pathname;
  const getOriginal = input => form.elements["original-" + input.name];
  const needsSending = input => input.value !== getOriginal(input).value && input.value !== input.dataset.rejectedValue;
  let timer, queue = Promise.resolve(), isResubmitting = false;

  // Unsent text from before the last saved stocktake is obsolete.
  const readUnsent = () => {
    const stored = JSON.parse(localStorage.getItem(storageKey));
    return stored?.lastSavedID === lastSavedID ? stored.values : {};
  };
  const writeUnsent = () => {
    const values = readUnsent();
    for (const input of inputs) {
      if (input.value === getOriginal(input).value) delete values[input.name];
      else values[input.name] = input.value;
    }
    localStorage.setItem(storageKey, JSON.stringify({lastSavedID, values}));
  };

  const markStored = (input, value) => {
    const row = input.closest(".count-row"), total = document.getElementById("counted-count");
    const isCounted = value.trim() !== "";
    total.textContent = Number(total.textContent) + isCounted - row.classList.contains("counted");
    row.classList.toggle("counted", isCounted);
    getOriginal(input).value = value;
  };

  // sendRow returns false if the server neither stored nor rejected the value.
  const sendRow = async input => {
    const {name, value} = input, itemID = name.replace("count-", "");
    const body = new URLSearchParams({
      last_saved: lastSavedID, item: itemID, [name]: value,
      ["original-" + name]: getOriginal(input).value, ["unit-" + itemID]: form.elements["unit-" + itemID].value,
    });
    const response = await fetch(form.action, {method: "POST", body, redirect: "manual", keepalive: true}).catch(() => null);
    if (response?.type === "opaqueredirect") markStored(input, value);
    else if (response?.status === 422) input.dataset.rejectedValue = value;
    else return false;
    return true;
  };

  // The queue keeps requests in order, so that an older value never replaces a newer one.
  const sendChanges = () => queue = queue.then(async () => {
    for (const input of inputs) {
      if (needsSending(input) && !await sendRow(input)) {
        scheduleSend(retryDelayMs);
        break;
      }
      if (input.dataset.rejectedValue) input.ariaInvalid = input.value === input.dataset.rejectedValue ? "true" : null;
    }
    writeUnsent();
  }).catch(console.error);
  const scheduleSend = delayMs => {
    clearTimeout(timer);
    timer = setTimeout(sendChanges, delayMs);
  };

  const unsent = readUnsent(), isRejected = document.querySelector(".notice[role=alert]");
  for (const input of inputs) {
    input.autocomplete = "off"; // The browser would also restore text that has been saved since it was typed.
    input.enterKeyHint = "next";
    if (!isRejected && input.name in unsent) input.value = unsent[input.name];
  }
  sendChanges();

  form.addEventListener("input", () => { writeUnsent(); scheduleSend(saveDelayMs); });
  form.addEventListener("change", sendChanges);
  form.addEventListener("submit", async event => {
    if (isResubmitting || !inputs.some(needsSending)) return;
    event.preventDefault();
    await sendChanges();
    setTimeout(() => { // A form cannot be submitted during its own submit event.
      isResubmitting = true;
      form.requestSubmit(event.submitter);
      isResubmitting = false;
    });
  });
  form.addEventListener("keydown", event => {
    if (event.key !== "Enter" || !inputs.includes(event.target)) return;
    event.preventDefault();
    inputs[inputs.indexOf(event.target) + 1]?.focus();
    sendChanges();
  });
  addEventListener("pagehide", sendChanges);
  addEventListener("pageshow", event => { if (event.persisted) location.reload(); });
}
