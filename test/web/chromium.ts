import { findProgram } from '../support/servers.js';

/** The machine's own Chromium, which calls nobody by itself. */
export const launchOptions = {
  executablePath: findProgram(['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']),
  args: ['--disable-background-networking', '--disable-quic', '--disable-component-update', '--disable-sync'],
};
