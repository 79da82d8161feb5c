using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static TimelineEngine.Native;
using static TimelineEngine.TimelineException;

namespace TimelineEngine
{
    /// <summary>See TlSkin.</summary>
    public sealed class Skin
    {
        public string Name;
        public int[] Joints, Meshes;
    }

    /// <summary>See TlActorInfo.</summary>
    public sealed class ActorInfo
    {
        public string Name, Model;
        public SkeletonNode[] Nodes;
        public Skin[] Skins;
        public int MorphCount;
    }

    /// <summary>Something that sequences drive. Each member is the function `tl_actor_*` of its name.
    /// Those that take or give a span allocate nothing.</summary>
    public unsafe struct Actor : IEquatable<Actor>
    {
        readonly TlStage stage;
        public readonly TlActor Handle;

        internal Actor(TlStage stage, TlActor handle) { this.stage = stage; Handle = handle; }

        public bool IsNull => Handle.Id == 0;

        public TlActorState State { get { TlActorState state; Check(tl_actor_state(stage, Handle, &state)); return state; } }

        /// <summary>What saves know it by.</summary>
        public ulong Identity { get { ulong identity; Check(tl_actor_identity(stage, Handle, &identity)); return identity; } }

        public TlLight Light { get { TlLight light; Check(tl_actor_light(stage, Handle, &light)); return light; } }

        /// <summary>The engine's own memory. Do not keep it past the next call that changes the stage.</summary>
        public ReadOnlySpan<TlMatrix> Matrices()
        {
            TlMatrix* lent;
            UIntPtr count;
            Check(tl_actor_matrices(stage, Handle, &lent, &count));
            return new ReadOnlySpan<TlMatrix>(lent, (int)count);
        }

        public void ReadPose(Span<TlTransform> into)
        {
            fixed (TlTransform* first = &MemoryMarshal.GetReference(into)) Check(tl_actor_pose(stage, Handle, first, (UIntPtr)into.Length));
        }

        public void ReadMorphs(Span<float> into)
        {
            fixed (float* first = &MemoryMarshal.GetReference(into)) Check(tl_actor_morphs(stage, Handle, first, (UIntPtr)into.Length));
        }

        public void ReadVisibility(Span<byte> into)
        {
            fixed (byte* first = &MemoryMarshal.GetReference(into)) Check(tl_actor_visibility(stage, Handle, first, (UIntPtr)into.Length));
        }

        public void ReadSkinning(int skin, Span<TlMatrix> into)
        {
            fixed (TlMatrix* first = &MemoryMarshal.GetReference(into))
                Check(tl_actor_skinning(stage, Handle, (UIntPtr)(uint)skin, first, (UIntPtr)into.Length));
        }

        public TlTransform NodeInWorld(int node)
        {
            TlTransform world;
            Check(tl_actor_node_in_world(stage, Handle, (UIntPtr)(uint)node, &world));
            return world;
        }

        public void SupplyPose(ReadOnlySpan<TlTransform> pose, ReadOnlySpan<float> morphs = default(ReadOnlySpan<float>))
        {
            fixed (TlTransform* first = &MemoryMarshal.GetReference(pose))
            fixed (float* weights = &MemoryMarshal.GetReference(morphs))
                Check(tl_actor_supply_pose(stage, Handle, first, (UIntPtr)pose.Length, weights, (UIntPtr)morphs.Length));
        }

        public void WithdrawPose() => Check(tl_actor_withdraw_pose(stage, Handle));
        public void SetPlacement(TlTransform placement) => Check(tl_actor_set_placement(stage, Handle, &placement));
        public void SetActive(bool isActive) => Check(tl_actor_set_active(stage, Handle, Arguments.Flag(isActive)));
        public void SetVisible(int node, bool isVisible) => Check(tl_actor_set_visible(stage, Handle, (UIntPtr)(uint)node, Arguments.Flag(isVisible)));
        public void SetDetail(uint interval, bool keepsMatrices) => Check(tl_actor_set_detail(stage, Handle, interval, Arguments.Flag(keepsMatrices)));
        public void SetAppliesRootMotion(bool applies) => Check(tl_actor_set_applies_root_motion(stage, Handle, Arguments.Flag(applies)));
        public void SetIdentity(ulong identity) => Check(tl_actor_set_identity(stage, Handle, identity));
        public void Remove() => Check(tl_actor_remove(stage, Handle));

        /// <summary>Each is a double, a bool, a string or a float[].</summary>
        public Dictionary<string, object> Properties()
        {
            TlNamedValue* lent;
            UIntPtr count;
            Check(tl_actor_properties(stage, Handle, &lent, &count));
            return Lent.Values(lent, count);
        }

        public void SetProperty(string name, object value)
        {
            using (var a = new Arguments())
            {
                var given = a.Value(value);
                Check(tl_actor_set_property(stage, Handle, a.Text(name), &given));
            }
        }

        public void SetAnimatorParameter(string name, object value)
        {
            using (var a = new Arguments())
            {
                var given = a.Value(value);
                Check(tl_actor_set_animator_parameter(stage, Handle, a.Text(name), &given));
            }
        }

        public ActorInfo Info()
        {
            TlActorInfo it;
            Check(tl_actor_info(stage, Handle, &it));
            var info = new ActorInfo
            {
                Name = Lent.Text(it.Name), Model = Lent.Text(it.Model), MorphCount = (int)it.MorphCount,
                Nodes = Lent.Room<SkeletonNode>(it.NodeCount), Skins = Lent.Room<Skin>(it.SkinCount),
            };
            for (int i = 0; i < info.Nodes.Length; i++)
            {
                var node = it.Nodes[i];
                info.Nodes[i] = new SkeletonNode { Name = Lent.Text(node.Name), Parent = node.Parent, Rest = node.Rest, Morphs = Lent.Texts(node.Morphs, node.MorphCount) };
            }
            for (int i = 0; i < info.Skins.Length; i++)
            {
                var skin = it.Skins[i];
                info.Skins[i] = new Skin { Name = Lent.Text(skin.Name), Joints = Lent.Indices(skin.Joints, skin.JointCount), Meshes = Lent.Indices(skin.Meshes, skin.MeshCount) };
            }
            return info;
        }

        public bool Equals(Actor other) => Handle.Id == other.Handle.Id;
        public override bool Equals(object other) => other is Actor && Equals((Actor)other);
        public override int GetHashCode() => Handle.Id.GetHashCode();
        public static bool operator ==(Actor a, Actor b) => a.Equals(b);
        public static bool operator !=(Actor a, Actor b) => !a.Equals(b);
    }
}
