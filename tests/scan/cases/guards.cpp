#define PUSH(Name) DOREPLIFETIME_WITH_PARAMS_FAST(ThisClass, Name, FDoRepLifetimeParams{COND_None, REPNOTIFY_OnChanged, true})
#define MARK(Name) MARK_PROPERTY_DIRTY_FROM_NAME(ThisClass, Name, this)
#define MARK_AT(Index) MARK_PROPERTY_DIRTY_FROM_NAME_STATIC_ARRAY_INDEX(ThisClass, Oars, Index, this)

enum ESide { Port, Starboard };

class ASkiff : public AActor
{
	UPROPERTY(Replicated) int32 Speed;
	UPROPERTY(Replicated) int32 Flags;
	UPROPERTY(Replicated) int32 Oars[4];
	TArray<ASkiff*> Fleet;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { PUSH(Speed); PUSH(Flags); PUSH(Oars); }

	int32 GetSpeed() const { return Speed; }
	void ByMacro(int32 New) { COMPARE_ASSIGN_AND_MARK_PROPERTY_DIRTY(ThisClass, Speed, New, this); }
	void ByGuard(int32 New) { if (Speed == New) return; Speed = New; MARK(Speed); }
	void MacroTooLate(int32 New) { Speed = New; ByMacro(New); } // expect: not-marked
	void GuardTooLate(int32 New) { Speed = New; OnChanged.Broadcast(Speed); ByGuard(New); } // expect: not-marked
	void GetterTooLate(int32 New) { Speed = New; const int32 Old = GetSpeed(); if (Speed > Old) MARK(Speed); } // expect: not-marked
	void ByDifference(int32 New) { const int32 Gain = New - Speed; Speed = New; if (Gain <= 0) return; MARK(Speed); }

	void NextIndex(int32 At) { Oars[At] = 1; MARK_AT(At + 1); } // expect: not-marked
	void SameOffset(int32 At) { Oars[At + 1] = 1; MARK_AT(At + 1); }
	void OnlyTheFirst() { for (int32 At = 0; At < 4; ++At) Oars[At] = 1; MARK_AT(0); } // expect: not-marked
	void OtherSide() { Oars[Port] = 1; MARK_AT(Starboard); } // expect: not-marked
	void Converted(ESide Side) { Oars[int32(Side)] = 1; MARK_AT(uint8(Side)); }

	void TwoLoops() { for (ASkiff* One : Fleet) One->Speed = 1; for (ASkiff* Each : Fleet) MARK_PROPERTY_DIRTY_FROM_NAME(ASkiff, Speed, Each); }
	void Weak() { Async([Self = MakeWeakObjectPtr(this)] { Self->Speed = 1; }); } // expect: not-marked
	void HelperMarksAnother() { Speed = 1; UNetPushModelHelpers::MarkPropertyDirty(this, TEXT("Flags")); } // expect: not-marked
	void HelperMarksIt() { Speed = 1; UNetPushModelHelpers::MarkPropertyDirty(this, GET_MEMBER_NAME_CHECKED(ASkiff, Speed)); }
	void ByEngine() { EnumAddFlags(Flags, 1); } // expect: not-marked

	int32& GetSpeed_Mutable() { return Speed; } // expect: not-marked
	int32& GetMutableFlags() { MARK(Flags); return Flags; }

	void Send() { MARK(Speed); }
	void ByMethodPointer() { void (ASkiff::*Method)() = &ASkiff::Send; Speed = 1; (this->*Method)(); }
	void ByInvoke() { Speed = 1; Invoke(&ASkiff::Send, this); }
	void SetField(int32 ASkiff::*Field) { this->*Field = 1; } // expect: not-marked
	void ByFieldPointer() { SetField(&ASkiff::Flags); }

	DECLARE_FUNCTION(execRow) { P_GET_OBJECT(UObject, Rower) P_FINISH; }
	void Wrapped()
	{
		ON_THE_SERVER(Rowing,
			Speed = 1; // expect: not-marked
		)
		UE_AUTORTFM_OPEN { Flags = 1; };
		ON_THE_SERVER(Rowing, MARK(Flags);)
	}
};

struct FFish : public FFastArraySerializerItem { UPROPERTY() int32 Id; UPROPERTY() int32 Grams; };
struct FCatch : public FFastArraySerializer
{
	UPROPERTY() TArray<FFish> Items;
	void MarkAt(int32 At) { if (Items.IsValidIndex(At)) MarkItemDirty(Items[At]); }
	void MarkWithin(int32 At) { if (At < 0 || At >= Items.Num()) return; MarkItemDirty(Items[At]); }
	void MarkById(int32 Id) { for (FFish& Fish : Items) if (Fish.Id == Id) { MarkItemDirty(Fish); return; } }
};

class AHold : public AActor
{
	UPROPERTY(Replicated) FCatch Catch;
	UPROPERTY(Replicated) float Ice;
	UPROPERTY(Replicated) TArray<AActor*> Crew;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { PUSH(Ice); PUSH(Crew); }

	void ValidIndex() { Catch.Items[0].Grams = 1; Catch.MarkAt(0); }
	void InBounds(int32 At) { Catch.Items[At].Grams = 1; Catch.MarkWithin(At); }
	void Searched(int32 Id) { Catch.Items[0].Grams = 1; Catch.MarkById(Id); }
	void Counted(int32 Wanted) { int32 Left = Wanted; while (Left > 0) { Catch.Items.Pop(); --Left; } if (Left != Wanted) Catch.MarkArrayDirty(); }
	void Refilled() { Catch.Items.Reset(); Catch.Items.AddDefaulted(3); for (FFish& Fish : Catch.Items) Fish.Grams = 1; Catch.MarkArrayDirty(); }
	void MayBeRefilled(bool bAll) { if (bAll) Catch.Items.Reset(); Catch.Items[0].Grams = 1; Catch.MarkArrayDirty(); } // expect: not-marked
	void FoundOrAdded() { FFish* Fish = Catch.Items.FindByKey(1); if (!Fish) Fish = &Catch.Items.AddDefaulted_GetRef(); Fish->Grams++; Catch.MarkArrayDirty(); } // expect: not-marked
	void OnlyIfAdded() { FFish* Fish = Catch.Items.FindByKey(1); if (Fish) return; Fish = &Catch.Items.AddDefaulted_GetRef(); Fish->Grams++; Catch.MarkArrayDirty(); }
	void TakenBack() { FFish& Fish = Catch.Items.AddDefaulted_GetRef(); if (!Weigh()) { Catch.Items.Pop(); return; } Catch.MarkItemDirty(Fish); }
	void TakenBackByIndex() { FFish& Fish = Catch.Items.AddDefaulted_GetRef(); if (!Weigh()) { Catch.Items.RemoveAt(Catch.Items.Num() - 1); return; } Catch.MarkItemDirty(Fish); }
	void OldestDropped() { Catch.Items.AddDefaulted(); Catch.Items.RemoveAt(0); } // expect: not-marked
	void UsedUp() { for (FFish& Fish : Catch.Items) { if (--Fish.Grams <= 0) { Catch.Items.Remove(Fish); Catch.MarkArrayDirty(); } else Catch.MarkItemDirty(Fish); return; } }
	void PutBack(float New) { const float Old = Ice; Ice = New; if (!Fits()) { Ice = Old; return; } MARK(Ice); }
	void NearlyZero() { const float Old = Ice; Ice = Melt(); if (!FMath::IsNearlyZero(Ice - Old)) MARK(Ice); }
	void Tiny() { const float Old = Ice; Ice = Melt(); if (FMath::Abs(Ice - Old) > KINDA_SMALL_NUMBER) MARK(Ice); }
	void Coarse() { const float Old = Ice; Ice = Melt(); if (FMath::Abs(Ice - Old) > 5.f) MARK(Ice); } // expect: not-marked (warning)
	void FilledIn() { TArray<AActor*> Near; GetOverlappingActors(Near); if (Near.IsEmpty()) return; Ice = 0; } // expect: not-marked
	void NeverFilled() { TArray<AActor*> Near; if (Near.IsEmpty()) return; Ice = 0; }
	void HadAny() { const bool bHad = Crew.Num() > 0; Crew.Reset(); if (bHad) MARK(Crew); }
	void DropsNulls() { for (auto It = Crew.CreateIterator(); It; ++It) if (!IsValid(*It)) It.RemoveCurrent(); } // expect: not-marked
};
