// Everything here is invented.

export const firstNames = 'Ada Bruno Chen Dagný Emeka Farah Göran Hana Iñigo Jules Kavya'.split(
  ' ',
);

export const lastNames = 'Sample Example Tester O’Demo Mockler Placeholder Fixture'.split(' ');

export const companies = ['Example Corp', 'Sample & Sons', 'Beispiel GmbH', 'サンプル株式会社'];

export const cities = [
  { city: 'Denver', country: 'USA', latitude: '39.7392', longitude: '-104.9903' },
  { city: 'London', country: 'United Kingdom', latitude: '51.5072', longitude: '-0.1276' },
  { city: 'Zürich', country: 'Switzerland', latitude: '47.3769', longitude: '8.5417' },
  { city: 'São Paulo', country: 'Brazil', latitude: '-23.5558', longitude: '-46.6396' },
  { city: 'Sydney', country: 'Australia', latitude: '-33.8688', longitude: '151.2093' },
  { city: 'Pune', country: 'India', latitude: '18.5204', longitude: '73.8567' },
];

export const groups = 'Service Desk,Network,Database,Hardware,Software,Security,CAB'.split(',');

export const services = ['Email', 'Payroll', 'VPN', 'Intranet', 'Wi-Fi', 'CRM', 'File sharing'];

const symptoms = [
  'is unreachable from the branch office',
  'is slow since this morning',
  'rejects a correct password',
  'times out on large requests',
  'shows a certificate warning',
  'stopped working after the update',
  'drops the connection every few minutes',
];

export const summaries = services.flatMap((service) =>
  symptoms.map((what) => `${service} ${what}`),
);

export const taskSummaries: Record<string, string[]> = {
  incident: summaries,
  problem: services.map((service) => `Recurring outages of ${service}`),
  change_request: services.map((service) => `Upgrade the servers behind ${service}`),
  sc_request: ['Equipment for a new starter', 'Replacement laptop', 'Software for a project'],
  sc_req_item: ['Laptop, 14"', 'Monitor, 27"', 'Headset', 'Design software licence'],
  sc_task: ['Order from the vendor', 'Install and configure', 'Deliver to the desk'],
};

export const descriptions = [
  'Several people on the same floor report this. Restarting did not help.',
  'It began after the maintenance window.\nSteps tried:\n1. Cleared the cache\n2. Signed in again',
  'Raised by monitoring: three checks in a row failed.',
  'The caller needs this before the month-end close and asks for a call back.',
  'It happens only when working remotely. A screenshot will follow.',
];

export const notes = [
  'Looking into it now.',
  'Could you try again and tell us what you see?',
  'Restarted the service and watching the logs.',
  'Escalated to the vendor.\nTheir reference is pending.',
  'Confirmed with the caller that it works again 👍',
];

export const resolutions = ['Renewed the certificate.', 'Rolled back the update.', 'Freed space.'];

/** Text that careless escaping, trimming or sizing would change. */
export const awkwardTexts = [
  'Printer on fire 🔥🖨️ 打印机 مرحبا',
  'Line one\r\nLine two\nLine three\n',
  'Tab\tseparated\tvalues',
  'Cannot open \\\\files\\new\\table.txt',
  '\\N',
  '\\.',
  '  padded with spaces  ',
  `"Quoted", it's said; DROP TABLE incident; --`,
  '<script>alert(1)</script> & more',
  '=SUM(A1:A9)',
  '100% of a_b ^ c',
  `Longer than the dictionary allows: ${'very '.repeat(60)}long`,
];
