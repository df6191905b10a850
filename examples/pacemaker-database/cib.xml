<cib crm_feature_set="3.16.1" validate-with="pacemaker-3.9" admin_epoch="0" epoch="42" num_updates="0" have-quorum="1" dc-uuid="1">
  <configuration>
    <crm_config>
      <cluster_property_set id="cib-bootstrap-options">
        <nvpair id="cib-bootstrap-options-cluster-name" name="cluster-name" value="orders"/>
        <nvpair id="cib-bootstrap-options-placement-strategy" name="placement-strategy" value="utilization"/>
        <nvpair id="cib-bootstrap-options-stonith-enabled" name="stonith-enabled" value="true"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1" uname="db1">
        <instance_attributes id="nodes-1">
          <nvpair id="nodes-1-site" name="site" value="east"/>
        </instance_attributes>
        <utilization id="nodes-1-utilization">
          <nvpair id="nodes-1-utilization-cpu" name="cpu" value="16"/>
          <nvpair id="nodes-1-utilization-memory" name="memory" value="65536"/>
        </utilization>
      </node>
      <node id="2" uname="db2">
        <instance_attributes id="nodes-2">
          <nvpair id="nodes-2-site" name="site" value="east"/>
        </instance_attributes>
        <utilization id="nodes-2-utilization">
          <nvpair id="nodes-2-utilization-cpu" name="cpu" value="16"/>
          <nvpair id="nodes-2-utilization-memory" name="memory" value="65536"/>
        </utilization>
      </node>
      <node id="3" uname="db3">
        <instance_attributes id="nodes-3">
          <nvpair id="nodes-3-site" name="site" value="west"/>
        </instance_attributes>
        <utilization id="nodes-3-utilization">
          <nvpair id="nodes-3-utilization-cpu" name="cpu" value="12"/>
          <nvpair id="nodes-3-utilization-memory" name="memory" value="32768"/>
        </utilization>
      </node>
    </nodes>
    <resources>
      <primitive id="fence" class="stonith" type="fence_ipmilan">
        <instance_attributes id="fence-instance_attributes">
          <nvpair id="fence-instance_attributes-ip" name="ip" value="192.0.2.250"/>
          <nvpair id="fence-instance_attributes-username" name="username" value="admin"/>
          <nvpair id="fence-instance_attributes-password" name="password" value="example-only"/>
        </instance_attributes>
        <operations>
          <op id="fence-monitor-interval-30s" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <clone id="postgres-clone">
        <meta_attributes id="postgres-clone-meta_attributes">
          <nvpair id="postgres-clone-meta_attributes-promotable" name="promotable" value="true"/>
          <nvpair id="postgres-clone-meta_attributes-notify" name="notify" value="true"/>
        </meta_attributes>
        <primitive id="postgres" class="ocf" provider="heartbeat" type="pgsql">
          <instance_attributes id="postgres-instance_attributes">
            <nvpair id="postgres-instance_attributes-rep_mode" name="rep_mode" value="sync"/>
          </instance_attributes>
          <utilization id="postgres-utilization">
            <nvpair id="postgres-utilization-cpu" name="cpu" value="4"/>
            <nvpair id="postgres-utilization-memory" name="memory" value="16384"/>
          </utilization>
          <operations>
            <op id="postgres-monitor-interval-15s" name="monitor" interval="15s" role="Promoted"/>
            <op id="postgres-monitor-interval-16s" name="monitor" interval="16s" role="Unpromoted"/>
          </operations>
        </primitive>
      </clone>
      <primitive id="db-address" class="ocf" provider="heartbeat" type="IPaddr2">
        <instance_attributes id="db-address-instance_attributes">
          <nvpair id="db-address-instance_attributes-ip" name="ip" value="192.0.2.10"/>
        </instance_attributes>
        <operations>
          <op id="db-address-monitor-interval-30s" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <group id="web">
        <primitive id="web-address" class="ocf" provider="heartbeat" type="IPaddr2">
          <instance_attributes id="web-address-instance_attributes">
            <nvpair id="web-address-instance_attributes-ip" name="ip" value="192.0.2.20"/>
          </instance_attributes>
          <operations>
            <op id="web-address-monitor-interval-30s" name="monitor" interval="30s"/>
          </operations>
        </primitive>
        <primitive id="nginx" class="systemd" type="nginx">
          <utilization id="nginx-utilization">
            <nvpair id="nginx-utilization-cpu" name="cpu" value="2"/>
            <nvpair id="nginx-utilization-memory" name="memory" value="4096"/>
          </utilization>
          <operations>
            <op id="nginx-monitor-interval-30s" name="monitor" interval="30s"/>
          </operations>
        </primitive>
      </group>
      <primitive id="reports" class="ocf" provider="heartbeat" type="VirtualDomain">
        <instance_attributes id="reports-instance_attributes">
          <nvpair id="reports-instance_attributes-config" name="config" value="/etc/libvirt/qemu/reports.xml"/>
        </instance_attributes>
        <meta_attributes id="reports-meta_attributes">
          <nvpair id="reports-meta_attributes-allow-migrate" name="allow-migrate" value="true"/>
        </meta_attributes>
        <utilization id="reports-utilization">
          <nvpair id="reports-utilization-cpu" name="cpu" value="4"/>
          <nvpair id="reports-utilization-memory" name="memory" value="12288"/>
        </utilization>
        <operations>
          <op id="reports-monitor-interval-30s" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <primitive id="backup" class="systemd" type="pgbackrest">
        <utilization id="backup-utilization">
          <nvpair id="backup-utilization-cpu" name="cpu" value="1"/>
          <nvpair id="backup-utilization-memory" name="memory" value="2048"/>
        </utilization>
        <operations>
          <op id="backup-monitor-interval-30s" name="monitor" interval="30s"/>
        </operations>
      </primitive>
    </resources>
    <constraints>
      <rsc_colocation id="address-with-primary" rsc="db-address" with-rsc="postgres-clone" with-rsc-role="Promoted" score="INFINITY"/>
      <rsc_order id="promote-then-address" first="postgres-clone" first-action="promote" then="db-address" then-action="start"/>
      <rsc_location id="primary-in-east" rsc="postgres-clone">
        <rule id="primary-in-east-rule" score="200" role="Promoted">
          <expression id="primary-in-east-rule-expr" attribute="site" operation="eq" value="east"/>
        </rule>
      </rsc_location>
      <rsc_location id="web-home" rsc="web" node="db2" score="300"/>
      <rsc_colocation id="backup-with-reports" rsc="backup" with-rsc="reports" score="INFINITY"/>
      <rsc_location id="backup-in-west" rsc="backup">
        <rule id="backup-in-west-rule" score="150">
          <expression id="backup-in-west-rule-expr" attribute="site" operation="eq" value="west"/>
        </rule>
      </rsc_location>
      <rsc_location id="cli-ban-reports-on-db2" rsc="reports" role="Started" node="db2" score="-INFINITY"/>
    </constraints>
    <rsc_defaults>
      <meta_attributes id="rsc_defaults-meta_attributes">
        <nvpair id="rsc_defaults-meta_attributes-resource-stickiness" name="resource-stickiness" value="100"/>
      </meta_attributes>
    </rsc_defaults>
  </configuration>
  <status>
    <node_state id="1" uname="db1" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="1">
        <instance_attributes id="status-1">
          <nvpair id="status-1-master-postgres" name="master-postgres" value="1000"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsql">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_promote_0" operation="promote" transition-key="1:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;1:1:0:00000000-0000-0000-0000-000000000000" call-id="1" rc-code="0" op-status="0" interval="0" op-digest="562147ff2f33a380f20b8826e2176acc"/>
          </lrm_resource>
          <lrm_resource id="db-address" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="db-address_last_0" operation_key="db-address_start_0" operation="start" transition-key="2:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;2:1:0:00000000-0000-0000-0000-000000000000" call-id="2" rc-code="0" op-status="0" interval="0" op-digest="00b33024faa29667a75591f76303da03"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="db2" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="2">
        <instance_attributes id="status-2">
          <nvpair id="status-2-master-postgres" name="master-postgres" value="100"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsql">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_start_0" operation="start" transition-key="1:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;1:1:0:00000000-0000-0000-0000-000000000000" call-id="1" rc-code="0" op-status="0" interval="0" op-digest="562147ff2f33a380f20b8826e2176acc"/>
          </lrm_resource>
          <lrm_resource id="web-address" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="web-address_last_0" operation_key="web-address_start_0" operation="start" transition-key="2:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;2:1:0:00000000-0000-0000-0000-000000000000" call-id="2" rc-code="0" op-status="0" interval="0" op-digest="9540a9c69cbe6bd9523b0a891f660c23"/>
          </lrm_resource>
          <lrm_resource id="nginx" class="systemd" type="nginx">
            <lrm_rsc_op id="nginx_last_0" operation_key="nginx_start_0" operation="start" transition-key="3:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;3:1:0:00000000-0000-0000-0000-000000000000" call-id="3" rc-code="0" op-status="0" interval="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="3" uname="db3" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="3">
        <instance_attributes id="status-3">
          <nvpair id="status-3-master-postgres" name="master-postgres" value="50"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="3">
        <lrm_resources>
          <lrm_resource id="fence" class="stonith" type="fence_ipmilan">
            <lrm_rsc_op id="fence_last_0" operation_key="fence_start_0" operation="start" transition-key="1:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;1:1:0:00000000-0000-0000-0000-000000000000" call-id="1" rc-code="0" op-status="0" interval="0" op-digest="3080379bc41c69d124bd2f9b60712775"/>
          </lrm_resource>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsql">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_start_0" operation="start" transition-key="2:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;2:1:0:00000000-0000-0000-0000-000000000000" call-id="2" rc-code="0" op-status="0" interval="0" op-digest="562147ff2f33a380f20b8826e2176acc"/>
          </lrm_resource>
          <lrm_resource id="reports" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="reports_last_0" operation_key="reports_start_0" operation="start" transition-key="3:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;3:1:0:00000000-0000-0000-0000-000000000000" call-id="3" rc-code="0" op-status="0" interval="0" op-digest="2715af097b9c5f7d236bd9b2f26e2a05"/>
          </lrm_resource>
          <lrm_resource id="backup" class="systemd" type="pgbackrest">
            <lrm_rsc_op id="backup_last_0" operation_key="backup_start_0" operation="start" transition-key="4:1:0:00000000-0000-0000-0000-000000000000" transition-magic="0:0;4:1:0:00000000-0000-0000-0000-000000000000" call-id="4" rc-code="0" op-status="0" interval="0" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
