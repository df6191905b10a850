"""Takes a resource, a rule and a group through their lives with proxmoxer, and prints what it saw."""

import json
import sys

from proxmoxer import ProxmoxAPI, ResourceException

port, ca_file, secret, with_rules, with_groups = sys.argv[1:]
seen = {}


def ha_of(cluster):
    api = ProxmoxAPI("127.0.0.1", port=int(port), verify_ssl=ca_file, timeout=60,
                     user="admin@berth", token_name=cluster, token_value=secret)
    seen["release"] = api.version.get()["release"]
    return api.cluster.ha


def error_of(call):
    try:
        call()
    except ResourceException as error:
        return str(error)


ha = ha_of(with_rules)
ha.resources.post(sid=300, state="stopped", comment="")
ha.resources(300).put(state="started", max_restart=3)
seen["resource"] = ha.resources("vm:300").get()

ha.rules.post(rule="home", type="node-affinity", resources="vm:300", nodes="pve1:2,pve3")
ha.rules("home").put(rule="home", type="node-affinity", nodes=["pve3:2", "pve1"], strict=1,
                     digest=ha.rules.get()[0]["digest"])
seen["rule"] = ha.rules("home").get()
seen["node"] = next(entry["node"] for entry in ha.status.current.get() if entry.get("sid") == "vm:300")
seen["bad parameter"] = error_of(lambda: ha.rules("home").put(type="node-affinity", strict="true"))
ha.rules("home").delete()
ha.resources(300).delete()
seen["gone"] = [error_of(ha.rules("home").get), error_of(ha.resources("vm:300").get)]

ha = ha_of(with_groups)
ha.groups.post(group="fast", nodes="pve2:1,pve3", nofailback=1)
ha.groups("fast").put(restricted=1, delete="nofailback")
seen["group"] = ha.groups("fast").get()
ha.groups("fast").delete()
seen["gone"].append(error_of(ha.groups("fast").get))

print(json.dumps(seen))
