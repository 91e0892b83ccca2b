const worker = new Worker(new URL("./bundled.js", import.meta.url), { type: "module" });
worker.onmessage = ({ data }) => {
  document.querySelector("output").textContent = JSON.stringify(data);
};
worker.onerror = ({ message }) => console.error(message);
