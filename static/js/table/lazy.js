/** No sheet is needed for a first move, so they are fetched once the table is on the screen. */
export async function loadSheets() {
  const sheets = await import("./sheets/index.js");
  await sheets.styled;
  return sheets;
}
