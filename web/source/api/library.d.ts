/** What signatures.js reads off the compiler's headers. bundle.js supplies it. */
declare module 'library:signatures' {
  const signatures: Record<string, string[]>;
  export default signatures;
}
