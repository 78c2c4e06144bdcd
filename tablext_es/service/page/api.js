// Requests to the service. The page's base address carries the token.

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The service does not answer. Check that `tablext serve` still runs, and that the file is unchanged and within its size limit.");
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({ detail: `The service answered ${response.status}.` }));
  throw new Error(failure.detail);
}

export function post(path, fields) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    const stated = [values].flat().filter((value) => value !== undefined && value !== null);
    for (const value of stated) body.append(name, name === "key" ? `#${value}` : value);
  }
  return request(path, { method: "POST", body });
}

export const postForJson = async (path, fields) => (await post(path, fields)).json();

export const get = async (path, fields = {}) => (await request(`${path}?${new URLSearchParams(fields)}`)).json();

export async function save(response, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
