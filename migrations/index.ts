import { Clusters1798934400001 } from './1798934400001-clusters';
import { Access1798934400002 } from './1798934400002-access';
import { History1798934400003 } from './1798934400003-history';
import { NodePools1798934400004 } from './1798934400004-node-pools';
import { Connections1798934400005 } from './1798934400005-connections';
import { ItemSets1799020800001 } from './1799020800001-item-sets';
import { PackedHistory1799020800002 } from './1799020800002-packed-history';
import { ProxmoxOptions1799107200001 } from './1799107200001-proxmox-options';
import { ConnectionFacts1799107200002 } from './1799107200002-connection-facts';
import { UnconcealedSecrets1799107200003 } from './1799107200003-unconcealed-secrets';
import { WriteIds1799107200004 } from './1799107200004-write-ids';
import { WriteComments1799107200005 } from './1799107200005-write-comments';
import { ClusterGrants1799107200006 } from './1799107200006-cluster-grants';
import { ClusterLabels1799107200011 } from './1799107200011-cluster-labels';
import { SingleSignOn1799107200020 } from './1799107200020-single-sign-on';
import { Notifications1799107200030 } from './1799107200030-notifications';

export const MIGRATIONS = [
  Clusters1798934400001,
  Access1798934400002,
  History1798934400003,
  NodePools1798934400004,
  Connections1798934400005,
  ItemSets1799020800001,
  PackedHistory1799020800002,
  ProxmoxOptions1799107200001,
  ConnectionFacts1799107200002,
  UnconcealedSecrets1799107200003,
  WriteIds1799107200004,
  WriteComments1799107200005,
  ClusterGrants1799107200006,
  ClusterLabels1799107200011,
  SingleSignOn1799107200020,
  Notifications1799107200030,
];
