import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Config } from '../config/config';

const SELF = "'self'";
const NONE = "'none'";

const CONTENT_POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  connectSrc: SELF,
  fontSrc: SELF,
  imgSrc: [SELF, 'data:'],
  // The dashboard's UI kit writes its theme into style elements.
  styleSrc: [SELF, "'unsafe-inline'"],
  formAction: SELF,
  baseUri: NONE,
  frameAncestors: NONE,
};

/** Keeps other sites from acting with a user's cookie, and foreign scripts out of Berth's pages. */
export function protectBrowsers(app: NestFastifyApplication, config: Config): void {
  app.enableCsrfProtection({ trustedOrigins: config.publicUrl ? [config.publicUrl] : [] });
  app.useSecurityHeaders({
    contentSecurityPolicy: { useDefaults: false, directives: CONTENT_POLICY },
    referrerPolicy: { policy: 'same-origin' },
    xFrameOptions: { action: 'deny' },
    // It would bind every other service on this host name, a Proxmox node's own page included.
    strictTransportSecurity: false,
    xDnsPrefetchControl: false,
    xDownloadOptions: false,
    xPermittedCrossDomainPolicies: false,
    xXssProtection: false,
  });
}
