// The page that an unpaired device sees.
import { request } from "./api.js";

async function pair(code) {
  try {
    await request("POST", "/api/pair", { code });
    location.assign("/");
  } catch (error) {
    document.getElementById("problem").textContent = error.status
      ? error.message
      : "The rig did not answer. Check the Wi-Fi.";
  }
}

document.getElementById("pair").addEventListener("submit", (event) => {
  event.preventDefault();
  pair(event.target.code.value.trim());
});
document.getElementById("held").addEventListener("click", () => pair(""));
