/** What signatures.js reads off the compiler's headers. bundle.js supplies it. */
declare module 'library:signatures' {
  const declared: { signatures: Record<string, string[]>; tensorCalls: string[] };
  export default declared;
}
